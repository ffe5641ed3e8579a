package dev.podbroker.kubernetes;

import static java.util.Objects.requireNonNullElse;

import com.google.re2j.Pattern;
import dev.podbroker.catalog.Cause;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Instance.State;
import dev.podbroker.session.PodFacts;
import dev.podbroker.session.Session;
import dev.podbroker.session.Stamp;
import dev.podbroker.store.Json;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateRunning;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStateWaiting;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/** Reads a pod as an instance, and names the cause when something is wrong with it. */
public final class PodReader {
    public static final String WAITING_FOR_VOLUME = "WaitingForVolume";
    public static final String SCHEDULING = "Scheduling";
    public static final String PREPARING = "PreparingContainer";

    private static final int LOG_LINES = 20;
    static final Set<String> PULL_FAILURES =
            Set.of("ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull");
    private static final Set<String> CONFIG_FAILURES =
            Set.of("CreateContainerConfigError", "CreateContainerError", "RunContainerError");
    /** Errors that say nothing about the app, and that the kubelet's next try may well get past. */
    private static final Pattern PASSING = Pattern.compile("(?i)QPS exceeded|toomanyrequests|too many requests"
            + "|context canceled|deadline exceeded|unexpected EOF|connection reset|service unavailable|failed to sync"
            + "|i/o timeout|handshake timeout|bad gateway|gateway time-?out"
            // Older kubelets give the cause only with the error that comes before and after a back-off.
            + "|^Back-off pulling image \\S*$");
    /** How the kubelet reports a container that went with its node. */
    private static final Set<String> VANISHED = Set.of("Unknown", "ContainerStatusUnknown");

    /** A state, and what explains it. */
    public record Reading(State state, @Nullable Cause cause) {}

    private final Pod pod;
    private final PodStatus status;
    private final @Nullable String tier;

    private PodReader(Pod pod, @Nullable String tier) {
        this.pod = pod;
        this.status = requireNonNullElse(pod.getStatus(), new PodStatus());
        this.tier = tier;
    }

    /** Null for a pod that bears our labels but is not where its session's pod belongs, or lacks our stamp. */
    static @Nullable Instance read(Pod pod) {
        String stamped = Names.annotation(pod, Names.STAMP_ANNOTATION);
        try {
            Stamp stamp = Json.parse(requireNonNullElse(stamped, ""), Stamp.class);
            return isInPlace(pod, stamp) ? new PodReader(pod, stamp.tier()).instance(stamp) : null;
        } catch (JacksonException | IllegalArgumentException e) {
            return null;
        }
    }

    /** What holds back a pod whose containers restart by themselves. It is pending, without a cause if all of them run. */
    public static Reading hindrance(Pod pod, @Nullable String tier) {
        PodReader reader = new PodReader(pod, tier);
        boolean allRun = !reader.status.getContainerStatuses().isEmpty()
                && reader.status.getContainerStatuses().stream()
                        .allMatch(each ->
                                each.getState() != null && each.getState().getRunning() != null);
        return reader.containers()
                .flatMap(container -> reader.stuck(container).stream())
                .findFirst()
                .orElseGet(() -> new Reading(State.PENDING, allRun ? reader.nodeTrouble() : reader.pending()));
    }

    static Cause evicted(String why) {
        return new Cause("Evicted", "The pod was evicted, and is being replaced. " + why);
    }

    private static boolean isInPlace(Pod pod, Stamp stamp) {
        String namespace = pod.getMetadata().getNamespace();
        String name = pod.getMetadata().getName();
        if (stamp.warmName() != null) {
            return namespace.equals(Names.pool(stamp.app())) && name.equals(stamp.warmName());
        }
        // Not by the stamp's user, whose record may pin their id. A session takes a pod only if both are its own.
        return namespace.equals(Names.namespaceOfSession(name));
    }

    private String sessionId(Stamp stamp) {
        String name = pod.getMetadata().getName();
        return stamp.warmName() == null ? name : requireNonNullElse(Names.label(pod, Names.SESSION_LABEL), name);
    }

    private Instance instance(Stamp stamp) {
        Reading reading = reading();
        byte[] ip = status.getPodIP() == null ? null : NetUtil.createByteArrayFromIpAddressString(status.getPodIP());
        return new Instance(
                sessionId(stamp),
                pod.getMetadata().getUid(),
                stamp,
                reading.state(),
                reading.cause(),
                ip == null ? null : address(ip, stamp),
                Instant.parse(pod.getMetadata().getCreationTimestamp()),
                running()
                        .flatMap(running -> Session.parseTime(running.getStartedAt()))
                        .orElse(null),
                SessionPod.kubeletCanProbe(stamp.serving())
                        && condition("Ready", "True").isPresent(),
                null,
                PodFacts.of(pod));
    }

    private Reading reading() {
        if (pod.getMetadata().getDeletionTimestamp() != null) {
            return new Reading(State.TERMINATING, nodeTrouble());
        }
        return lost().or(this::ended)
                .or(() -> containers()
                        .flatMap(container -> stuck(container).stream())
                        .findFirst())
                .orElseGet(() -> running().isPresent() && status.getPodIP() != null
                        ? new Reading(State.STARTED, nodeTrouble())
                        : new Reading(State.PENDING, pending()));
    }

    /** Of a node that has gone silent, Kubernetes marks the pods unready and leaves the rest of their status as it was. */
    private @Nullable Cause nodeTrouble() {
        boolean silent = condition("Ready", "False").isPresent()
                && condition("ContainersReady", "True").isPresent()
                && pod.getSpec().getReadinessGates().isEmpty();
        return silent
                ? new Cause(
                        "NodeUnreachable",
                        "The node " + pod.getSpec().getNodeName()
                                + " does not answer. The session can start elsewhere once the node is back or removed.")
                : null;
    }

    private Optional<Reading> lost() {
        boolean over = "Failed".equals(status.getPhase()) || "Succeeded".equals(status.getPhase());
        Optional<PodCondition> disruption = condition("DisruptionTarget", "True");
        boolean vanished = containers()
                .map(PodReader::terminated)
                .anyMatch(end -> end != null && VANISHED.contains(requireNonNullElse(end.getReason(), "")));
        // The kubelet gives a pod a reason only when it evicts or rejects it.
        boolean takenAway = (over && (status.getReason() != null || vanished))
                || (disruption.isPresent() && (over || running().isEmpty()));
        String why = requireNonNullElse(
                status.getMessage(), disruption.map(PodCondition::getMessage).orElse("Its node went away."));
        return takenAway ? Optional.of(new Reading(State.LOST, evicted(why))) : Optional.empty();
    }

    private Optional<Reading> ended() {
        for (ContainerStatus container : containers().toList()) {
            ContainerStateTerminated end = terminated(container);
            boolean isApp = container.getName().equals(Names.APP_CONTAINER);
            if (end != null && isApp && end.getExitCode() == 0) {
                return Optional.of(new Reading(State.EXITED, null));
            }
            if (end != null && end.getExitCode() != 0 && (isApp || !restarts(container))) {
                return Optional.of(new Reading(State.FAILED, crash(container.getName(), end)));
            }
        }
        return "Failed".equals(status.getPhase())
                ? Optional.of(new Reading(State.FAILED, new Cause("Crashed", "The pod failed.")))
                : Optional.empty();
    }

    /** Whether this is a sidecar that the kubelet starts again by itself. */
    private boolean restarts(ContainerStatus container) {
        return !"Never".equals(pod.getSpec().getRestartPolicy())
                || spec(container.getName())
                        .filter(each -> "Always".equals(each.getRestartPolicy()))
                        .isPresent();
    }

    private Optional<Reading> stuck(ContainerStatus container) {
        ContainerStateWaiting waiting =
                container.getState() == null ? null : container.getState().getWaiting();
        if (waiting == null
                || waiting.getReason() == null
                || (restarts(container) && running().isPresent())) {
            return Optional.empty();
        }
        String detail = requireNonNullElse(waiting.getMessage(), waiting.getReason());
        Cause cause;
        if (PULL_FAILURES.contains(waiting.getReason())) {
            cause = new Cause("ImagePullFailed", "The image " + container.getImage() + " cannot be pulled: " + detail);
        } else if (CONFIG_FAILURES.contains(waiting.getReason())) {
            cause = new Cause("ContainerConfigError", subject(container.getName()) + " cannot be set up: " + detail);
        } else if (waiting.getReason().equals("CrashLoopBackOff")) {
            return Optional.ofNullable(container.getLastState())
                    .map(ContainerState::getTerminated)
                    .map(end -> new Reading(State.FAILED, crash(container.getName(), end)));
        } else {
            return Optional.empty();
        }
        return Optional.of(new Reading(PASSING.matcher(detail).find() ? State.PENDING : State.FAILED, cause));
    }

    private Cause crash(String container, ContainerStateTerminated end) {
        if ("OOMKilled".equals(end.getReason())) {
            String limit = spec(container)
                    .map(Container::getResources)
                    .map(resources -> resources.getLimits().get("memory"))
                    .map(memory -> " Its limit is " + memory + ".")
                    .orElse("");
            return new Cause("OutOfMemory", subject(container) + " ran out of memory." + limit);
        }
        List<String> log = requireNonNullElse(end.getMessage(), "").lines().toList();
        String lastLines = String.join("\n", log.subList(Math.max(0, log.size() - LOG_LINES), log.size()));
        return new Cause(
                "Crashed",
                subject(container) + " ended with code " + end.getExitCode() + "."
                        + (log.isEmpty() ? "" : "\n" + lastLines));
    }

    private Cause pending() {
        PodCondition unscheduled = condition("PodScheduled", "False").orElse(null);
        if (unscheduled == null) {
            return pod.getSpec().getNodeName() == null
                    ? new Cause(SCHEDULING, "Finding a machine.")
                    : new Cause(PREPARING, "Preparing the container.");
        }
        String detail = requireNonNullElse(unscheduled.getMessage(), "")
                .replaceFirst("(?s) *(no new claims|preemption:).*", "");
        if (detail.toLowerCase(Locale.ROOT).matches("(?s).*(persistentvolumeclaim|volumebinding).*")) {
            return new Cause(WAITING_FOR_VOLUME, "Waiting for a volume. " + detail);
        }
        String what = tier == null ? "this app" : "the tier " + tier;
        return new Cause("NoNodeFits", "No node fits " + what + " yet. Still waiting, as one may be added. " + detail);
    }

    private Optional<ContainerStateRunning> running() {
        return status.getContainerStatuses().stream()
                .filter(container -> container.getName().equals(Names.APP_CONTAINER))
                .findFirst()
                .map(ContainerStatus::getState)
                .map(ContainerState::getRunning);
    }

    private Stream<ContainerStatus> containers() {
        return Stream.concat(status.getInitContainerStatuses().stream(), status.getContainerStatuses().stream());
    }

    private Optional<Container> spec(String name) {
        return Stream.concat(pod.getSpec().getInitContainers().stream(), pod.getSpec().getContainers().stream())
                .filter(container -> container.getName().equals(name))
                .findFirst();
    }

    private Optional<PodCondition> condition(String type, String value) {
        return status.getConditions().stream()
                .filter(condition -> type.equals(condition.getType()) && value.equals(condition.getStatus()))
                .findFirst();
    }

    private static InetSocketAddress address(byte[] ip, Stamp stamp) {
        try {
            return new InetSocketAddress(
                    InetAddress.getByAddress(ip), stamp.serving().port());
        } catch (UnknownHostException e) {
            throw new IllegalArgumentException(e);
        }
    }

    private static @Nullable ContainerStateTerminated terminated(ContainerStatus container) {
        return container.getState() == null ? null : container.getState().getTerminated();
    }

    private static String subject(String container) {
        return container.equals(Names.APP_CONTAINER) ? "The app" : "The container " + container;
    }
}
