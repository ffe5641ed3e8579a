package dev.podbroker.controller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.catalog.Catalog;
import dev.podbroker.catalog.Choices;
import dev.podbroker.catalog.Durations;
import dev.podbroker.crds.AppSpec;
import dev.podbroker.crds.SessionSpec;
import dev.podbroker.crds.UserSpec;
import dev.podbroker.identity.KeySource;
import dev.podbroker.identity.Keys;
import dev.podbroker.identity.User;
import dev.podbroker.identity.UserRecords;
import dev.podbroker.session.Backend;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Instances;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.session.SessionKey;
import dev.podbroker.session.SessionView;
import dev.podbroker.session.SessionViews;
import dev.podbroker.session.UserLimit;
import dev.podbroker.session.Wishes;
import dev.podbroker.session.Workloads;
import dev.podbroker.settings.Addresses;
import dev.podbroker.settings.Budget;
import dev.podbroker.settings.Limits;
import dev.podbroker.settings.Routing;
import dev.podbroker.store.Digests;
import dev.podbroker.store.Json;
import dev.podbroker.store.Store;
import dev.podbroker.store.Subscription;
import dev.podbroker.testing.Samples;
import dev.podbroker.usage.Budgets;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The real controller and gateway rules over a back end in memory, on one thread and by a clock that tests move. */
final class World implements Backend {
    /** Ends the controller in the middle of its work. No code of the controller's catches it. */
    static final class Death extends Error {}

    private static final Keys KEYS = Keys.parse(Keys.generate());
    private static final Addresses ADDRESSES = new Addresses(URI.create("http://localhost:8080"), "localhost");
    private static final int MOST_TASKS_TO_SETTLE = 100_000;

    /** A Monday. */
    private Instant now = Instant.parse("2030-01-07T08:00:00Z");

    final Clock clock = ((InstantSource) () -> now).withZone(ZoneOffset.UTC);

    /** Is handed each write of the controller's, to run it, or not. */
    Consumer<Runnable> gate = Runnable::run;

    final MemoryStore store = new MemoryStore(write -> gate.accept(write));
    final MemoryPods pods = new MemoryPods(clock, write -> gate.accept(write));
    final Catalog catalog = new Catalog(store);
    final SessionIndex index = new SessionIndex(store);
    final SessionViews views = new SessionViews(catalog, index, pods, ADDRESSES);
    final Random random;

    private final UserRecords users = new UserRecords(store);
    private final Limits limits;
    private final List<Budget> budgets;
    private final Wishes wishes;
    private Agenda agenda = new Agenda(clock);
    private Subscription controller = () -> {};

    World(Limits limits, long seed) {
        this(limits, List.of(), seed);
    }

    World(Limits limits, List<Budget> budgets, long seed) {
        this.budgets = budgets;
        this.limits = limits;
        this.random = new Random(seed);
        this.wishes = new Wishes(
                store,
                catalog,
                index,
                users,
                new UserLimit(index, limits),
                Budgets.of(budgets, store.usage(), users, clock),
                Routing.HOST);
        restartController();
    }

    static Limits limits(Integer perUser, Integer total, Map<String, Integer> tiers) {
        return new Limits(perUser, total, tiers, Limits.DEFAULTS.queueLength(), Limits.DEFAULTS.queueTimeout());
    }

    static SessionKey key(String user, String app) {
        return new SessionKey(app, User.of(user + "@example.com"), null);
    }

    void restartController() {
        controller.close();
        agenda = new Agenda(clock);
        controller = new Controller(this, catalog, index, users, ADDRESSES, limits, budgets, clock, agenda);
    }

    /** Creates or replaces an app that runs the tag, with the lines of {@code more} added to its spec. */
    void putApp(String name, String tag, String more) {
        AppSpec spec =
                Json.convert(Samples.yaml(Samples.WEB.replace("\"1\"", "\"" + tag + "\"") + more), AppSpec.class);
        store.putApp(name, spec);
    }

    /** As the API does. */
    void launch(SessionKey key, Choices choices) {
        wishes.launch(users.onRecord(key.user(), now), key, choices);
    }

    /** As a sign-in does. */
    void enrol(User user, String group) {
        UserSpec spec = new UserSpec();
        spec.user = user.address();
        spec.groups = List.of(group);
        spec.groupsConfirmedAt = now.toString();
        store.users().create("user-" + Digests.sha1(user.address()), spec);
    }

    /** As kubectl does, past the gateway's checks. */
    void apply(SessionKey key, Consumer<SessionSpec> edit) {
        SessionSpec spec = new SessionSpec();
        spec.appName = key.app();
        spec.user = key.user().address();
        store.sessions()
                .updateSpec(
                        store.sessions()
                                .get(key.id())
                                .orElseGet(() -> store.sessions().create(key.id(), spec)),
                        edit);
    }

    void stop(SessionKey key) {
        wishes.stop(key);
    }

    /** The phase and reason that the owner sees. */
    String state(SessionKey key) {
        SessionView view = views.of(key);
        return view.phase().label() + (view.reason() == null ? "" : " " + view.reason());
    }

    Instance pod(SessionKey key) {
        return pods.find(key.id()).orElseThrow();
    }

    void pass(String time) {
        pass(Durations.parse(time).orElseThrow());
    }

    void pass(Duration time) {
        now = now.plus(time);
    }

    /** Runs one task of the controller's, inside another if a gate calls it. */
    boolean step() {
        return agenda.runOne(random);
    }

    /** Has the controller look at this session ahead of all else that is due. */
    void lookAt(SessionKey key) {
        agenda.run("session", key.id());
    }

    /** The key of each task that this controller has run. */
    List<String> done() {
        return agenda.done;
    }

    /** Lets the controller do all that it can while no pod moves. */
    void think() {
        for (int tasks = 0; step(); tasks++) {
            assertThat(tasks)
                    .as("tasks run without the controller coming to rest")
                    .isLessThan(MOST_TASKS_TO_SETTLE);
        }
    }

    /** Lets pods start and go too, until nothing more happens. */
    void settle() {
        List<Instance> before;
        do {
            think();
            before = pods.everyPod();
            before.forEach(pods::advance);
        } while (!before.equals(pods.everyPod()));
    }

    @Override
    public Store store() {
        return store;
    }

    @Override
    public Instances instances() {
        return pods;
    }

    @Override
    public Workloads workloads() {
        return pods;
    }

    @Override
    public KeySource keys() {
        return () -> KEYS;
    }

    @Override
    public void start() {}

    @Override
    public CompletableFuture<Void> ready() {
        return CompletableFuture.completedFuture(null);
    }

    @Override
    public Subscription campaign(Supplier<Subscription> lead) {
        return lead.get();
    }

    @Override
    public void close() {
        controller.close();
    }
}
