package dev.podbroker.controller;

import dev.podbroker.catalog.Catalog;
import dev.podbroker.session.Backend;
import dev.podbroker.session.Spares;
import dev.podbroker.settings.Addresses;
import dev.podbroker.store.Subscription;
import dev.podbroker.store.Watchers;
import dev.podbroker.work.Work;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** The controller's work for each app: its status, its pool, its revisions and its routes. */
final class AppKeepers implements Subscription {
    /** A pool's starts are API calls in a row, so one that is slow should not hold up every other. */
    private static final int POOL_WORKERS = 4;

    private final Deque<Subscription> parts = new ArrayDeque<>();
    private final Watchers<String> answers = new Watchers<>();
    private final Backend backend;
    private final Prober prober;
    private final Checkups checkups;
    private final Claims claims;

    AppKeepers(Backend backend) {
        this.backend = backend;
        this.prober = new Prober(backend.keys(), answers::announce);
        this.checkups = new Checkups(prober::askOnce);
        this.claims = new Claims(
                backend.workloads().spares(),
                backend.instances(),
                spare -> PoolReconciler.isOnOffer(spare, prober, checkups));
        parts.push(prober::close);
        parts.push(checkups::close);
    }

    Claims claims() {
        return claims;
    }

    /** Only once the claims are restored, or a spare that is promised to a session might be discarded. */
    void start(Catalog catalog, Addresses addresses, Clock clock, Work.Source source) {
        Spares spares = backend.workloads().spares();
        PoolReconciler reconciler =
                new PoolReconciler(backend, catalog, prober, checkups, claims, addresses.routing(), clock);
        Work pools = source.open("pool", POOL_WORKERS, reconciler::reconcile);
        Work apps = source.open("app", 1, new AppReconciler(backend, catalog, reconciler, addresses, clock)::reconcile);
        Work revisions = source.open("revisions", 1, new RevisionKeeper(backend, catalog, clock)::reconcile);
        List<Work> all = List.of(revisions, pools, apps);

        all.forEach(work -> parts.push(work::close));
        parts.push(backend.exposure().keep());
        parts.push(spares.watch(pools::add));
        parts.push(answers.add(name -> spares.all().stream()
                .filter(spare -> spare.name().equals(name))
                .forEach(spare -> pools.add(spare.stamp().app()))));
        parts.push(catalog.watchEdits(revisions::add)); // It goes through every instance.
        parts.push(catalog.watch(app -> List.of(pools, apps).forEach(work -> work.add(app))));

        catalog.all().forEach(app -> all.forEach(work -> work.add(app.name())));
        spares.all().forEach(spare -> pools.add(spare.stamp().app()));
    }

    @Override
    public void close() {
        parts.forEach(Subscription::close);
    }
}
