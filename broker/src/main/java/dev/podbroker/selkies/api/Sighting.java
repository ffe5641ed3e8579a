package dev.podbroker.selkies.api;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.selkies.BundleSessions;
import dev.podbroker.session.Instance;
import dev.podbroker.session.PodFacts;
import dev.podbroker.session.SessionKey;
import dev.podbroker.session.SessionView;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A session at one moment, in Selkies' terms.
 *
 * @param bundle null for an inline app, and when nothing runs
 */
record Sighting(
        SessionKey key, SessionView view, @Nullable Instance instance, BundleSessions.@Nullable BundleSession bundle) {

    enum State {
        SHUTDOWN,
        TERMINATING,
        WAITING,
        READY;

        String word() {
            return name().toLowerCase(Locale.ROOT);
        }

        int httpStatus() {
            return this == WAITING ? 201 : 200;
        }
    }

    /** A session that sleeps or has failed has no pod, which is all that Selkies would see. */
    State state() {
        return switch (view.phase()) {
            case RUNNING -> State.READY;
            case QUEUED, STARTING -> State.WAITING;
            case STOPPING -> State.TERMINATING;
            case STOPPED, SLEEPING, FAILED -> instance == null ? State.SHUTDOWN : State.TERMINATING;
        };
    }

    /** Whether it is meant to run, and something has been started for that. */
    boolean hasInstance() {
        return instance != null && instance.alive() && (state() == State.READY || state() == State.WAITING);
    }

    Optional<String> podName() {
        return bundle == null
                ? Optional.ofNullable(instance).map(Instance::name)
                : metadata().map(ObjectMeta::getName).findFirst();
    }

    List<PodFacts> pods() {
        if (bundle != null) {
            return bundle.pods().stream().map(PodFacts::of).toList();
        }
        if (instance == null) {
            return List.of();
        }
        InetSocketAddress address = instance.address();
        String ip = address == null ? null : NetUtil.toAddressString(address.getAddress());
        PodFacts pod = requireNonNullElse(instance.pod(), new PodFacts(null, ip, false, Map.of(), Map.of()));
        // The controller's own probe is ahead of the kubelet's.
        return List.of(new PodFacts(pod.node(), pod.ip(), state() == State.READY, pod.containers(), pod.images()));
    }

    List<String> ips() {
        return pods().stream().flatMap(pod -> Stream.ofNullable(pod.ip())).toList();
    }

    List<String> nodes() {
        return pods().stream().flatMap(pod -> Stream.ofNullable(pod.node())).toList();
    }

    /** The values of one of the {@code app.broker/} annotations on a bundle's pods. */
    List<String> notes(String name) {
        return metadata()
                .flatMap(pod -> Stream.ofNullable(pod.getAnnotations()))
                .flatMap(annotations -> Stream.ofNullable(annotations.get("app.broker/" + name)))
                .toList();
    }

    String createdAt() {
        return metadata()
                .flatMap(pod -> Stream.ofNullable(pod.getCreationTimestamp()))
                .findFirst()
                .or(() ->
                        startedAt().map(at -> at.truncatedTo(ChronoUnit.SECONDS).toString()))
                .orElse("");
    }

    Optional<Instant> startedAt() {
        return bundle == null
                ? Optional.ofNullable(instance).map(Instance::createdAt)
                : Optional.of(bundle.startedAt());
    }

    private Stream<ObjectMeta> metadata() {
        return bundle == null ? Stream.empty() : bundle.pods().stream().map(Pod::getMetadata);
    }
}
