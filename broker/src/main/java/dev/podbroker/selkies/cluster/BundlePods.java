package dev.podbroker.selkies.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.crds.AppSpec;
import dev.podbroker.crds.Deployment;
import dev.podbroker.kubernetes.Api;
import dev.podbroker.kubernetes.Mirror;
import dev.podbroker.kubernetes.Names;
import dev.podbroker.store.Subscription;
import dev.podbroker.store.Watchers;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The pods that bundles make, by the label that the pipeline gives them all. Nobody may change one that is handed out. */
final class BundlePods {
    private static final Comparator<Pod> BEST_FIRST = Comparator.<Pod, Boolean>comparing(pod -> !isReady(pod))
            .thenComparing(pod -> pod.getMetadata().getCreationTimestamp());

    private final KubernetesClient client;
    private final Mirror<Pod, Pod> pods;
    private final Map<Mirror.Key, String> sessions = new HashMap<>();
    private final Watchers<String> watchers = new Watchers<>();

    BundlePods(Api api) {
        this.client = api.client();
        this.pods = api.mirror(
                Pod.class,
                client.pods()
                        .inAnyNamespace()
                        .withLabelIn(Marks.MANAGED_BY, Names.BROKER_NAME, Marks.CLAIMED)
                        .withoutLabel(Names.BROKER_LABEL),
                pod -> pod);
        pods.watch(key -> concerned(key).forEach(watchers::announce));
    }

    boolean synced() {
        return pods.synced().isDone();
    }

    Subscription watch(Consumer<String> changedSessionId) {
        return watchers.add(changedSessionId);
    }

    List<Pod> all() {
        return pods.all();
    }

    List<Pod> in(String namespace) {
        return pods.in(namespace);
    }

    /** The session's pods, by name, without those of another run. */
    List<Pod> of(Run run) {
        return pods.in(run.namespace()).stream()
                .filter(pod -> run.sessionId().equals(Names.label(pod, Names.SESSION_LABEL))
                        && run.uid().equals(requireNonNullElse(Names.annotation(pod, Marks.RUN), run.uid())))
                .toList();
    }

    /** The pods of the app's pool that nobody has had, whatever their state. */
    List<Pod> unclaimed(String app, AppSpec spec) {
        return Selector.parse(selectorOf(app, spec)).stream()
                .flatMap(selector -> pods.in(app).stream().filter(selector::selects))
                .filter(pod -> isOfPool(pod, app) && isUnclaimed(pod) && isAlive(pod))
                .toList();
    }

    /** Those that can be claimed: the Ready ones first, and among equals the oldest. */
    List<Pod> free(String app, AppSpec spec) {
        return unclaimed(app, spec).stream()
                .filter(pod -> address(pod).isPresent())
                .sorted(BEST_FIRST)
                .toList();
    }

    void observe(Pod pod) {
        pods.observe(pod);
    }

    /** Reads a pod past the cache. Empty if it has gone, or another has its name. */
    Optional<Pod> fetch(Pod seen) {
        Mirror.Key key = Mirror.Key.of(seen);
        Pod live = pods.refresh(
                key.namespace(),
                key.name(),
                client.pods().inNamespace(key.namespace()).withName(key.name())::get);
        return Optional.ofNullable(live).filter(pod -> uid(pod).equals(uid(seen)));
    }

    /** Reads the pods that are labelled for the run's session, past the cache. */
    List<Pod> fetchOf(Run run) {
        return client.pods()
                .inNamespace(run.namespace())
                .withLabel(Names.SESSION_LABEL, run.sessionId())
                .list()
                .getItems();
    }

    static String selectorOf(String app, AppSpec spec) {
        String stated = requireNonNullElse(spec.deployment, new Deployment()).selector;
        return stated == null || stated.isBlank() ? "app=" + app : stated;
    }

    static boolean isOfPool(Pod pod, String app) {
        return app.equals(pod.getMetadata().getNamespace()) && app.equals(Names.label(pod, Names.APP_LABEL));
    }

    /** Any one mark of a user is enough to rule a pod out for good. */
    static boolean isUnclaimed(Pod pod) {
        return Names.BROKER_NAME.equals(Names.label(pod, Marks.MANAGED_BY))
                && Names.annotation(pod, Names.USER_ANNOTATION) == null
                && Names.annotation(pod, Marks.RUN) == null;
    }

    static boolean isAlive(Pod pod) {
        String phase = status(pod).getPhase();
        return pod.getMetadata().getDeletionTimestamp() == null
                && !"Failed".equals(phase)
                && !"Succeeded".equals(phase);
    }

    static boolean isReady(Pod pod) {
        return holds(pod, "Ready");
    }

    static boolean holds(Pod pod, String condition) {
        return status(pod).getConditions().stream()
                .anyMatch(each -> condition.equals(each.getType()) && "True".equals(each.getStatus()));
    }

    static Optional<InetAddress> address(Pod pod) {
        return Optional.ofNullable(status(pod).getPodIP()).map(NetUtil::createInetAddressFromIpAddressString);
    }

    static String uid(Pod pod) {
        return pod.getMetadata().getUid();
    }

    static PodStatus status(Pod pod) {
        return requireNonNullElse(pod.getStatus(), new PodStatus());
    }

    /** The session that the pod was labelled for, and the one that it is labelled for now. */
    private synchronized List<String> concerned(Mirror.Key key) {
        String now = pods.get(key.namespace(), key.name())
                .map(pod -> Names.label(pod, Names.SESSION_LABEL))
                .orElse(null);
        String before = now == null ? sessions.remove(key) : sessions.put(key, now);
        return Stream.concat(Stream.ofNullable(before), Stream.ofNullable(now))
                .distinct()
                .toList();
    }
}
