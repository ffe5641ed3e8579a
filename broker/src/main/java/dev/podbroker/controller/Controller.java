package dev.podbroker.controller;

import dev.podbroker.catalog.Catalog;
import dev.podbroker.crds.Phase;
import dev.podbroker.crds.SessionSpec;
import dev.podbroker.crds.SessionStatus;
import dev.podbroker.identity.UserRecords;
import dev.podbroker.session.Backend;
import dev.podbroker.session.Session;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.settings.Addresses;
import dev.podbroker.settings.Budget;
import dev.podbroker.settings.Limits;
import dev.podbroker.store.Shelf;
import dev.podbroker.store.Subscription;
import dev.podbroker.store.Watchers;
import dev.podbroker.usage.Accountant;
import dev.podbroker.usage.BudgetWatch;
import dev.podbroker.work.Work;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** The controller for one term of leadership. It looks at everything once, and then at whatever changes. */
public final class Controller implements Subscription {
    /** A start is a handful of API calls in a row, so several run side by side. */
    private static final int WORKERS = 8;

    private final Deque<Subscription> parts = new ArrayDeque<>();

    public Controller(
            Backend backend,
            Catalog catalog,
            SessionIndex index,
            UserRecords users,
            Addresses addresses,
            Limits limits,
            List<Budget> budgets,
            Clock clock,
            Work.Source source) {
        try {
            begin(backend, catalog, index, users, addresses, limits, budgets, clock, source);
        } catch (RuntimeException e) {
            close(); // Or what has begun would work on beside the next try, and beyond the term.
            throw e;
        }
    }

    private void begin(
            Backend backend,
            Catalog catalog,
            SessionIndex index,
            UserRecords users,
            Addresses addresses,
            Limits limits,
            List<Budget> budgets,
            Clock clock,
            Work.Source source) {
        Watchers<String> news = new Watchers<>();
        Watchers<String> readings = new Watchers<>();
        AppKeepers apps = new AppKeepers(backend);
        Seats seats = new Seats(limits, catalog, index, backend.instances(), news::announce);
        Starts starts = new Starts(backend, catalog, users, seats, apps.claims(), clock);
        starts.restore(index.all());
        Prober prober = new Prober(backend.keys(), news::announce);
        IdleProber idleProber = new IdleProber(backend.keys(), clock, IdleProber.ANSWER_LIMIT, readings::announce);
        Accountant accountant = new Accountant(backend, catalog, index, clock, source);
        parts.push(accountant);
        BudgetWatch spending = new BudgetWatch(budgets, accountant, index, users, clock, source, news::announce);
        parts.push(spending);
        parts.push(prober::close);
        parts.push(idleProber::close);
        parts.push(backend.workloads().lead());
        SessionReconciler reconciler = new SessionReconciler(
                backend, catalog, index, users, prober, idleProber, starts, spending, addresses, clock);
        HomeReconciler homes = new HomeReconciler(
                backend.store(), backend.instances(), backend.workloads().homes(), catalog, index, clock);
        Work sessions = source.open("session", WORKERS, accountant.after(homes.before(reconciler::reconcile)));
        parts.push(sessions::close);
        Work unreadable = source.open("object", 1, reconciler::reportUnreadable);
        parts.push(unreadable::close);
        Shelf<SessionSpec, SessionStatus> shelf = backend.store().sessions();

        parts.push(apps);
        parts.push(news.add(sessions::add));
        parts.push(readings.add(sessions::addForReview));
        parts.push(index.watch(key -> sessions.add(key.id())));
        parts.push(shelf.watch(unreadable::add));
        parts.push(backend.instances().watch(sessions::add));
        parts.push(backend.workloads().homes().watch(sessions::add));
        parts.push(users.watch(user -> index.of(user).forEach(session -> sessions.add(session.id()))));
        parts.push(catalog.watchEdits(app -> index.all().stream()
                .filter(session -> session.key().app().equals(app))
                .forEach(session -> review(session, sessions))));

        apps.start(catalog, addresses, clock, source);
        index.all().forEach(session -> review(session, sessions));
        backend.instances().all().forEach(instance -> sessions.addForReview(instance.sessionId()));
        shelf.list().forEach(stored -> unreadable.add(stored.name()));
    }

    /** Leaves every instance as it is. */
    @Override
    public void close() {
        parts.forEach(Subscription::close);
    }

    /** One that is on its way up or down has somebody waiting for it. */
    private static void review(Session session, Work sessions) {
        if (!session.observed() || session.phase() == Phase.STARTING || session.phase() == Phase.STOPPING) {
            sessions.add(session.id());
        } else {
            sessions.addForReview(session.id());
        }
    }
}
