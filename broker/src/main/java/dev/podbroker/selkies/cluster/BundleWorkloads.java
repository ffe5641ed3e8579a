package dev.podbroker.selkies.cluster;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Cause;
import dev.podbroker.catalog.Problem;
import dev.podbroker.crds.PoolStatus;
import dev.podbroker.kubernetes.Api;
import dev.podbroker.kubernetes.Extension;
import dev.podbroker.session.Homes;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Instances;
import dev.podbroker.session.Launch;
import dev.podbroker.session.SessionKey;
import dev.podbroker.session.Spares;
import dev.podbroker.session.StartException;
import dev.podbroker.session.Workloads;
import dev.podbroker.store.Subscription;
import java.time.Clock;
import java.util.List;
import java.util.Optional;

/** Takes the apps and instances that are bundles', and passes the rest to the back end's own workloads. */
final class BundleWorkloads implements Workloads {
    private final Workloads own;
    private final Instances instances;
    private final Runs runs;
    private final Anchors anchors;
    private final Launches launches;
    private final Endings endings;
    private final Examiner examiner;
    private final Pools pools;
    private final BundleChecks checks;
    private final Homes homes;

    BundleWorkloads(
            Workloads own,
            Instances instances,
            Extension.Toolkit toolkit,
            Renders renders,
            Runs runs,
            BundlePods pods,
            Clock clock) {
        Api api = toolkit.api();
        Kinds kinds = new Kinds(api.client(), clock);
        this.own = own;
        this.instances = instances;
        this.runs = runs;
        this.anchors = new Anchors(api, toolkit.objects().broker(), runs);
        this.launches = new Launches(toolkit, renders, kinds, runs, anchors, pods);
        this.endings = new Endings(api, runs, pods);
        this.examiner = new Examiner(api.client(), pods);
        this.pools = new Pools(toolkit, renders, kinds, runs, pods);
        this.checks = new BundleChecks(toolkit.store(), renders, kinds, runs);
        this.homes = new BundleHomes(api, toolkit.objects(), own.homes());
    }

    @Override
    public Optional<Cause> whyUnfit(App app) {
        return isBundle(app) ? checks.whyUnfit(app).or(() -> pools.fault(app)) : own.whyUnfit(app);
    }

    @Override
    public Optional<Cause> whyPartlyServed(App app) {
        return isBundle(app) ? checks.whyPartlyServed(app) : own.whyPartlyServed(app);
    }

    @Override
    public Optional<Cause> whyNotPrePulled(App app) {
        return own.whyNotPrePulled(app);
    }

    @Override
    public Optional<PoolStatus> poolOf(App app) {
        return isBundle(app) ? pools.status(app) : own.poolOf(app);
    }

    @Override
    public void start(Launch launch) {
        if (instances.find(launch.name()).isPresent()) {
            return;
        }
        if (!isBundle(launch.app())) {
            own.start(launch);
            return;
        }
        List<Problem> problems = BundleChecks.problems(launch.app());
        if (!problems.isEmpty()) {
            throw StartException.forGood(Problem.summarise("InvalidApp", problems));
        }
        launches.start(launch);
    }

    @Override
    public void stop(Instance instance) {
        if (instance.routes() == null) {
            own.stop(instance);
        } else {
            runs.of(instance).ifPresent(endings::begin);
        }
    }

    @Override
    public Spares spares() {
        return own.spares();
    }

    @Override
    public Homes homes() {
        return homes;
    }

    @Override
    public Instance examine(Instance instance) {
        return instance.routes() == null
                ? own.examine(instance)
                : runs.of(instance).map(run -> examiner.examine(run, instance)).orElse(instance);
    }

    @Override
    public void refresh(SessionKey key) {
        own.refresh(key);
    }

    @Override
    public Subscription lead() {
        return own.lead().and(anchors.keep()).and(endings.keep()).and(pools.keep());
    }

    private static boolean isBundle(App app) {
        return app.spec().bundle != null;
    }
}
