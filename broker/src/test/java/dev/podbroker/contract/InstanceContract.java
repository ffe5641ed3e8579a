package dev.podbroker.contract;

import static dev.podbroker.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podbroker.crds.AppEnv;
import dev.podbroker.crds.AppSpec;
import dev.podbroker.crds.ShutdownHook;
import dev.podbroker.identity.User;
import dev.podbroker.session.Homes;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Instance.State;
import dev.podbroker.session.Launch;
import dev.podbroker.session.SessionKey;
import dev.podbroker.session.StartException;
import dev.podbroker.store.StoreException;
import dev.podbroker.store.Subscription;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** The part of {@link BackendContract} that is about sessions' instances and homes. */
public abstract class InstanceContract extends StoreContract {
    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(5))
            .build();

    @Test
    void anInstanceStartsServesAndGoesAndWatchersHearOfIt() throws Exception {
        Launch launch = launchOf("echo hello > \"$HOME/greeting\"");
        assertThat(backend().workloads().whyUnfit(launch.app())).isEmpty();
        List<Optional<State>> heard = new CopyOnWriteArrayList<>();
        Subscription watch = backend().instances().watch(id -> {
            if (id.equals(launch.key().id())) {
                heard.add(find(launch).map(Instance::state));
            }
        });
        try (watch) {
            start(launch);
            assertThat(heard).isNotEmpty();
            assertThat(served(launch, "greeting")).isEqualTo("hello\n");
            Instance instance = find(launch).orElseThrow();
            assertThat(instance.belongsTo(launch.key().user())).isTrue();
            assertThat(instance.stamp().nonce()).isEqualTo(launch.nonce());
            assertThat(instance.stamp().revision()).isEqualTo(launch.app().revision());
            assertThat(instance.startedAt()).isNotNull();

            backend().workloads().stop(instance);
            assertThat(find(launch).filter(Instance::alive)).isEmpty();
            eventually().until(() -> heard.contains(Optional.<State>empty()));
        }
        assertThat(heard).containsSubsequence(List.of(Optional.of(State.STARTED), Optional.of(State.TERMINATING)));
        assertThat(find(launch)).isEmpty();
    }

    @Test
    void aSessionHasOneInstanceAndAnotherUserGetsAnother() throws Exception {
        Launch first = launchOf("printf %s \"$BROKER_USER\" > \"$HOME/owner\"");
        Launch other = Launches.of(backend(), first.app().name(), newUser(), Map.of());
        String uid = start(first).uid();

        assertThat(start(again(first)).uid()).isEqualTo(uid);
        assertThat(start(other).uid()).isNotEqualTo(uid);

        assertThat(find(first).orElseThrow().stamp().nonce()).isEqualTo(first.nonce());
        assertThat(backend().instances().all())
                .filteredOn(each -> each.stamp().app().equals(first.app().name()))
                .hasSize(2);
        assertThat(served(other, "owner")).isEqualTo(other.key().user().address());
        assertThat(served(first, "owner")).isEqualTo(first.key().user().address());
    }

    @Test
    void stoppingAnOldInstanceNeverHitsItsSuccessor() throws Exception {
        Launch launch = launchOf("printf %s \"$BROKER_SECRET\" > \"$HOME/secret\"");
        Instance old = start(launch);
        stopAndAwait(launch);
        Launch next = again(launch);
        Instance successor = start(next);

        backend().workloads().stop(old);

        assertThat(served(next, "secret")).isEqualTo(next.secret());
        assertThat(find(next).orElseThrow().uid()).isEqualTo(successor.uid()).isNotEqualTo(old.uid());
    }

    @Test
    void variablesExpandOnceAndUsersTextStaysText() throws Exception {
        String motto = "$(BROKER_SECRET) $$ $HOME `id`; \"quoted\" 'too' \\n *";
        AppSpec spec = servingHomeAfter("""
                printf '%s\\n' "$BROKER_USER" "$BROKER_SECRET" "$BROKER_BASE_PATH" "$BROKER_PORT" \\
                  "$BROKER_PARAM_motto" "$SIGNED" "$ESCAPED" > "$HOME/environment"
                cat > "$HOME/command" <<'END'
                $(BROKER_PARAM_motto)
                $(BROKER_SECRET)
                $(UNKNOWN) $$(BROKER_USER)
                END""");
        spec.appEnv = List.of(
                variable("SIGNED", "$(BROKER_PARAM_motto) by $(BROKER_USER)"),
                variable("ESCAPED", "$$(BROKER_USER) $(UNKNOWN)"));
        User user = newUser();
        Launch launch = Launches.of(backend(), addApp(spec), user, Map.of("motto", motto));

        start(launch);

        assertThat(served(launch, "environment").lines())
                .containsExactly(
                        user.address(),
                        launch.secret(),
                        "/",
                        Integer.toString(find(launch).orElseThrow().address().getPort()),
                        motto,
                        motto + " by " + user.address(),
                        "$(BROKER_USER) $(UNKNOWN)");
        assertThat(served(launch, "command").lines())
                .containsExactly(motto, launch.secret(), "$(UNKNOWN) $(BROKER_USER)");
    }

    @Test
    void theHomeSurvivesAStop() throws Exception {
        Launch launch = launchOf("echo run >> \"$HOME/runs\"");
        start(launch);
        assertThat(served(launch, "runs")).isEqualTo("run\n");

        stopAndAwait(launch);
        start(again(launch));

        assertThat(served(launch, "runs")).isEqualTo("run\nrun\n");
    }

    @Test
    void shutdownHooksRunInOrderWithTheAppsVariablesAndWithinTheirLimit() throws Exception {
        AppSpec spec = servingHomeAfter("true");
        spec.shutdownTimeout = "10m";
        spec.shutdownHooks =
                List.of(hook("echo $BROKER_USER >> $HOME/hooks; exit 1"), hook("echo second >> $HOME/hooks"));
        Launch launch = Launches.of(backend(), addApp(spec), newUser(), Map.of());
        start(launch);
        awaitState(launch, State.STARTED);
        stopAndAwait(launch);

        spec.shutdownTimeout = "1s";
        spec.shutdownHooks = List.of(hook("sleep 3600"));
        putApp(launch.app().name(), spec);
        eventually().until(() -> again(launch).app().stored().generation() == 2);
        start(again(launch));
        assertThat(served(launch, "hooks")).isEqualTo(launch.key().user().address() + "\nsecond\n");
        stopAndAwait(launch);
    }

    @Test
    void aHomeIsDeletedOnlyByItsUidAndNeverFromUnderAnInstance() throws Exception {
        Homes homes = backend().workloads().homes();
        Launch launch = launchOf("echo run >> \"$HOME/runs\"");
        SessionKey key = launch.key();
        assertThat(homes.find(key)).isEmpty();
        start(launch);
        String uid = homes.find(key).orElseThrow().uid();
        assertThat(served(launch, "runs")).isEqualTo("run\n");
        assertThatThrownBy(() -> homes.delete(key, uid)).isInstanceOf(StoreException.class);

        stopAndAwait(launch);
        homes.delete(key, "another");
        assertThat(homes.find(key).filter(home -> !home.deleting()).map(Homes.Volume::uid))
                .contains(uid);
        List<String> heard = new CopyOnWriteArrayList<>();
        Subscription watch = homes.watch(heard::add);
        try (watch) {
            homes.delete(key, uid);
            eventually().until(() -> heard.contains(key.id()) && homes.find(key).isEmpty());
        }

        start(again(launch));
        assertThat(served(launch, "runs")).isEqualTo("run\n");
        assertThat(homes.find(key).orElseThrow().uid()).isNotEqualTo(uid);
    }

    @Test
    void editingAnAppLeavesItsInstanceAlone() throws Exception {
        Launch launch = launchOf("echo first > \"$HOME/version\"");
        String name = launch.app().name();
        Instance before = start(launch);

        putApp(name, servingHomeAfter("echo second > \"$HOME/version\""));
        eventually()
                .until(() -> backend().store().apps().get(name).orElseThrow().generation() == 2);

        assertThat(start(again(launch)).uid()).isEqualTo(before.uid());
        assertThat(served(launch, "version")).isEqualTo("first\n");
    }

    @Test
    void aCrashShowsItsCodeAndLastLinesUntilItIsStopped() throws Exception {
        Launch launch = launchOf("echo loading; echo 'the licence has expired' >&2; exit 42");
        start(launch);

        Instance failed = awaitState(launch, State.FAILED);

        assertThat(failed.cause().reason()).isEqualTo("Crashed");
        assertThat(failed.cause().message()).contains("42", "loading", "the licence has expired");
        assertThat(start(again(launch)).uid()).isEqualTo(failed.uid());
        stopAndAwait(launch);
    }

    @Test
    void aCleanExitIsNoCrash() throws Exception {
        Launch launch = launchOf("exit 0");
        start(launch);

        assertThat(awaitState(launch, State.EXITED).alive()).isFalse();
        stopAndAwait(launch);
    }

    private Launch launchOf(String script) throws Exception {
        return Launches.of(backend(), addApp(servingHomeAfter(script)), newUser(), Map.of());
    }

    private Launch again(Launch launch) {
        return Launches.of(backend(), launch.app().name(), launch.key().user(), Map.of());
    }

    Optional<Instance> find(Launch launch) {
        return backend().instances().find(launch.key().id());
    }

    /** Tries again, as the controller does, while the obstacle may pass. */
    void insist(Launch launch) {
        eventually()
                .ignoreExceptionsMatching(failure -> failure instanceof StartException start && start.mayPass())
                .untilAsserted(() -> backend().workloads().start(launch));
    }

    Instance start(Launch launch) {
        insist(launch);
        return find(launch).orElseThrow();
    }

    void stopAndAwait(Launch launch) {
        backend().workloads().stop(find(launch).orElseThrow());
        eventually().until(() -> find(launch).isEmpty());
    }

    private Instance awaitState(Launch launch, State state) {
        return eventually().until(() -> find(launch).orElseThrow(), instance -> instance.state() == state);
    }

    /** A file of the session's home, as its instance serves it. */
    String served(Launch launch, String file) throws URISyntaxException {
        InetSocketAddress address = awaitState(launch, State.STARTED).address();
        URI uri = new URI("http", null, address.getHostString(), address.getPort(), "/" + file, null, null);
        HttpRequest request =
                HttpRequest.newBuilder(uri).timeout(Duration.ofSeconds(10)).build();
        return eventually()
                .ignoreExceptionsInstanceOf(IOException.class)
                .until(
                        () -> http.send(request, HttpResponse.BodyHandlers.ofString()),
                        reply -> reply.statusCode() == 200)
                .body();
    }

    private static ShutdownHook hook(String command) {
        ShutdownHook hook = new ShutdownHook();
        hook.command = command;
        return hook;
    }

    static User newUser() {
        return User.of(unique("user") + "@example.com");
    }

    static AppEnv variable(String name, String value) {
        AppEnv variable = new AppEnv();
        variable.name = name;
        variable.value = value;
        return variable;
    }
}
