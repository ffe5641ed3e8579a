package dev.podbroker.selkies.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.Cause;
import dev.podbroker.kubernetes.PodReader;
import dev.podbroker.selkies.routing.Endpoints;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Instance.State;
import dev.podbroker.session.PodFacts;
import dev.podbroker.session.Route;
import dev.podbroker.session.Session;
import dev.podbroker.session.Stamp;
import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatus;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a run's record and pods as an instance. It reads no clock and calls nothing. */
final class RunReader {
    static final String NO_POD = "WaitingForPod";

    /** The containers of one pod often crash until another of them is up, and the kubelet starts them again. */
    private static final int MOST_RESTARTS = 3;

    private static final Cause INTERRUPTED = new Cause("Creating", "Preparing your session.");
    private static final Cause NOT_READY = new Cause("WaitingForApp", "Waiting for the app to become ready.");
    static final Cause CLAIMED_POD_UNSEEN = new Cause(NO_POD, "Waiting for the claimed pod.");
    static final Cause TAKEN_AWAY = new Cause("Evicted", "The pod was taken away, and is being replaced.");

    private final Run run;
    private final List<Pod> deciding;
    private final List<Pod> living;
    private final List<Route> routes;
    private final @Nullable String served;

    private RunReader(Run run, List<Pod> pods, @Nullable String served) {
        this.run = run;
        this.deciding = pods.stream().filter(run::restsOn).toList();
        this.living = deciding.stream().filter(BundlePods::isAlive).toList();
        this.routes = Endpoints.bind(run.plan().rules(), run.sessionId(), pods);
        this.served = served;
    }

    /**
     * The instance has its first pod's UID. Once that pod has served it counts as started whatever its probes say, so
     * that a restarting sidecar cuts no stream.
     *
     * @param served the instance that the session's status shows as running
     */
    static Instance read(Run run, List<Pod> pods, @Nullable String served) {
        return new RunReader(run, pods, served).instance();
    }

    private Instance instance() {
        Optional<Pod> first = living.stream().findFirst();
        Optional<InetSocketAddress> routed =
                Endpoints.main(routes, stamp().serving().basePath()).map(Route.Endpoint::address);
        PodReader.Reading reading = reading();
        // Without a probe a pod is Ready before it listens, so the controller then asks the port itself.
        boolean answering = reading.state() == State.STARTED
                && (run.plan().adopted() || routed.isEmpty() || living.stream().anyMatch(RunReader::hasProbe));
        return new Instance(
                run.sessionId(),
                first.map(BundlePods::uid)
                        .orElse(requireNonNullElse(run.progress().claimedPod(), run.uid())),
                stamp(),
                reading.state(),
                reading.cause(),
                routed.or(() -> first.flatMap(BundlePods::address)
                                .map(ip -> new InetSocketAddress(
                                        ip, stamp().serving().port())))
                        .orElse(null),
                run.createdAt(),
                first.flatMap(RunReader::lastStart).orElse(null),
                answering,
                routes,
                first.map(PodFacts::of).orElse(null));
    }

    private PodReader.Reading reading() {
        Cause recorded = run.progress().cause();
        if (run.ending()) {
            return new PodReader.Reading(State.TERMINATING, recorded != null ? recorded : nodeTrouble());
        }
        if (run.stage() == Run.Stage.APPLYING) {
            return new PodReader.Reading(State.LOST, requireNonNullElse(recorded, INTERRUPTED));
        }
        if (living.isEmpty()) {
            return run.isClaim() ? claimOver() : new PodReader.Reading(State.PENDING, whyNoPod());
        }
        Optional<Pod> unready = living.stream()
                .filter(pod ->
                        !BundlePods.isReady(pod) || BundlePods.address(pod).isEmpty())
                .findFirst();
        if (unready.isEmpty()) {
            return new PodReader.Reading(State.STARTED, null);
        }
        PodReader.Reading hindrance = PodReader.hindrance(unready.get(), stamp().tier());
        if (BundlePods.uid(living.get(0)).equals(served)
                && BundlePods.address(living.get(0)).isPresent()) {
            return new PodReader.Reading(
                    State.STARTED, hindrance.state() == State.FAILED ? hindrance.cause() : nodeTrouble());
        }
        Cause cause = requireNonNullElse(hindrance.cause(), NOT_READY);
        boolean hopeless = hindrance.state() == State.FAILED
                && (cause.reason().equals("ImagePullFailed") || restarts(unready.get()) >= MOST_RESTARTS);
        return new PodReader.Reading(hopeless ? State.FAILED : State.PENDING, cause);
    }

    /** A claim ends with its pod, unless that was evicted or never served. {@link Examiner} confirms an absence. */
    private PodReader.Reading claimOver() {
        boolean evicted = deciding.stream()
                .anyMatch(pod -> BundlePods.holds(pod, "DisruptionTarget")
                        || BundlePods.status(pod).getReason() != null);
        if (!evicted && served != null && served.equals(run.progress().claimedPod())) {
            return new PodReader.Reading(State.EXITED, null);
        }
        return deciding.isEmpty()
                ? new PodReader.Reading(State.PENDING, CLAIMED_POD_UNSEEN)
                : new PodReader.Reading(State.LOST, TAKEN_AWAY);
    }

    private Cause whyNoPod() {
        return requireNonNullElse(
                nodeTrouble(),
                new Cause(NO_POD, "Waiting for a pod labelled app=" + run.plan().serviceName() + "."));
    }

    private @Nullable Cause nodeTrouble() {
        return deciding.stream()
                .flatMap(pod -> Stream.ofNullable(
                        PodReader.hindrance(pod, stamp().tier()).cause()))
                .filter(cause -> cause.reason().equals("NodeUnreachable"))
                .findFirst()
                .orElse(null);
    }

    private Stamp stamp() {
        return run.plan().stamp();
    }

    private static boolean hasProbe(Pod pod) {
        return pod.getSpec().getContainers().stream().anyMatch(container -> container.getReadinessProbe() != null);
    }

    private static int restarts(Pod pod) {
        PodStatus status = BundlePods.status(pod);
        return Stream.concat(status.getInitContainerStatuses().stream(), status.getContainerStatuses().stream())
                .mapToInt(container -> requireNonNullElse(container.getRestartCount(), 0))
                .max()
                .orElse(0);
    }

    /** Of the containers that have never restarted, so that a crash loop cannot put the start's time-out off. */
    private static Optional<Instant> lastStart(Pod pod) {
        return BundlePods.status(pod).getContainerStatuses().stream()
                .filter(container -> requireNonNullElse(container.getRestartCount(), 0) == 0)
                .flatMap(container -> Optional.ofNullable(container.getState())
                        .map(ContainerState::getRunning)
                        .flatMap(running -> Session.parseTime(running.getStartedAt()))
                        .stream())
                .max(Comparator.naturalOrder());
    }
}
