package dev.podbroker.selkies.cluster;

import static java.util.Objects.requireNonNull;

import dev.podbroker.crds.AppSpec;
import dev.podbroker.kubernetes.Extension;
import dev.podbroker.kubernetes.Names;
import dev.podbroker.selkies.BundleSessions;
import dev.podbroker.selkies.SelkiesSettings;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Instances;
import dev.podbroker.session.Workloads;
import dev.podbroker.settings.Routing;
import dev.podbroker.store.Digests;
import dev.podbroker.store.Stored;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import java.net.InetAddress;
import java.time.Clock;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs bundles beside the Kubernetes back end's own pods. A gateway watches only the records and the pods. */
public final class BundleExtension implements Extension, BundleSessions {
    private final Extension.Toolkit toolkit;
    private final SelkiesSettings settings;
    private final Routing routing;
    private final Clock clock;
    private final Runs runs;
    private final BundlePods pods;
    private @Nullable Instances instances;

    public BundleExtension(Extension.Toolkit toolkit, SelkiesSettings settings, Routing routing, Clock clock) {
        this.toolkit = toolkit;
        this.settings = settings;
        this.routing = routing;
        this.clock = clock;
        this.runs = new Runs(toolkit.api(), toolkit.objects().broker());
        this.pods = new BundlePods(toolkit.api());
    }

    @Override
    public Instances beside(Instances own) {
        instances = new BundleInstances(own, runs, pods, toolkit.store());
        return instances;
    }

    @Override
    public Workloads beside(Workloads own) {
        Renders renders = new Renders(toolkit, settings, routing, clock);
        return new BundleWorkloads(own, requireNonNull(instances), toolkit, renders, runs, pods, clock);
    }

    @Override
    public List<Pod> podsOf(Instance instance) {
        return runs.of(instance).stream()
                .flatMap(run -> pods.of(run).stream().sorted(Comparator.comparing(pod -> !run.restsOn(pod))))
                .toList();
    }

    @Override
    public Optional<String> sessionOfHome(PersistentVolumeClaim claim) {
        return BundleHomes.sessionOf(claim);
    }

    @Override
    public List<String> secretsOf(Instance instance) {
        return instance.routes() == null
                ? List.of()
                : List.of(Renders.cookieValue(
                        toolkit.keys().keys(),
                        instance.sessionId(),
                        instance.stamp().nonce()));
    }

    @Override
    public Optional<BundleSession> find(String sessionId) {
        return runs.find(sessionId).map(this::describe);
    }

    /** Not once the run is being removed, when a late call could only end the user's next launch. */
    @Override
    public Optional<BundleSession> byCookie(String app, String value) {
        String digest = Digests.sha256(value); // So that the time of a comparison tells nothing about any value.
        return runs.all().stream()
                .filter(run -> run.app().equals(app) && run.stage() != Run.Stage.REMOVING)
                .filter(run -> run.plan().identity().cookieDigests().contains(digest))
                .findFirst()
                .map(this::describe);
    }

    @Override
    public Optional<PoolPod> poolPodAt(InetAddress address) {
        List<Pod> there = pods.all().stream()
                .filter(pod -> BundlePods.isOfPool(pod, pod.getMetadata().getNamespace()))
                .filter(pod -> "Running".equals(BundlePods.status(pod).getPhase())
                        && BundlePods.address(pod).equals(Optional.of(address)))
                .toList();
        return there.size() == 1 && !Boolean.TRUE.equals(there.get(0).getSpec().getHostNetwork())
                ? asPoolPod(there.get(0))
                : Optional.empty();
    }

    @Override
    public int freePods(String app) {
        return poolSpec(app).map(spec -> pods.free(app, spec).size()).orElse(0);
    }

    private Optional<PoolPod> asPoolPod(Pod pod) {
        String app = pod.getMetadata().getNamespace();
        String uid = BundlePods.uid(pod);
        Function<@Nullable String, PoolPod> of =
                id -> new PoolPod(app, app, pod.getMetadata().getName(), uid, id);
        if (BundlePods.isUnclaimed(pod)) {
            return poolSpec(app).map(spec -> of.apply(null));
        }
        // By the record and not the label alone, or a pod of an earlier claim could speak for the user's next one.
        return Optional.ofNullable(Names.label(pod, Names.SESSION_LABEL))
                .flatMap(runs::find)
                .filter(run -> uid.equals(run.progress().claimedPod()) && run.stage() != Run.Stage.REMOVING)
                .map(run -> of.apply(run.sessionId()));
    }

    private Optional<AppSpec> poolSpec(String app) {
        return toolkit.store().apps().get(app).map(Stored::spec).filter(spec -> spec.type == AppSpec.Type.DEPLOYMENT);
    }

    private BundleSession describe(Run run) {
        Run.Plan plan = run.plan();
        return new BundleSession(
                run.sessionId(),
                run.app(),
                plan.stamp().user(),
                run.namespace(),
                plan.identity().sessionKey(),
                Renders.cookieValue(
                        toolkit.keys().keys(), run.sessionId(), plan.stamp().nonce()),
                plan.identity().userParams(),
                plan.kinds(),
                run.createdAt(),
                pods.of(run).stream().filter(run::restsOn).toList());
    }
}
