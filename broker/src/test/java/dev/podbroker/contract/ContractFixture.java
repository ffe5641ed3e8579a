package dev.podbroker.contract;

import static dev.podbroker.testing.Waits.eventually;

import dev.podbroker.crds.AppSpec;
import dev.podbroker.identity.Keys;
import dev.podbroker.session.Backend;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What a back end supplies to {@link BackendContract}. All names are unique, so tests may share a namespace. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class ContractFixture {
    /** Enough for a busy one-node cluster to bind a volume and start a pod. */
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final List<String> apps = new ArrayList<>();

    /** The same started back end for every test. No controller runs on it. */
    protected abstract Backend backend();

    /** Creates or replaces an app, as an admin would. */
    protected abstract void putApp(String name, AppSpec spec) throws Exception;

    /** Does nothing if there is no such app. */
    protected abstract void removeApp(String name) throws Exception;

    /** Creates or replaces a session's whole resource, behind the back end's back. */
    protected abstract void putRawSession(String name, ObjectNode resource) throws Exception;

    /** A session's whole resource, read behind the back end's back. */
    protected abstract JsonNode rawSession(String name) throws Exception;

    /**
     * An app with a home, whose container runs the lines of this {@code sh} script and then serves the files of {@code
     * $HOME} over HTTP. The script is part of one word of the command, so {@code $(NAME)} expands in it.
     */
    protected abstract AppSpec servingHomeAfter(String script);

    @BeforeEach
    void awaitReady() throws Exception {
        backend().ready().get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    }

    @AfterEach
    void removeWhatWasMade() throws Exception {
        backend().instances().all().stream()
                .filter(instance -> apps.contains(instance.stamp().app()))
                .forEach(backend().workloads()::stop);
        for (String app : apps) {
            removeApp(app);
        }
        apps.clear();
    }

    protected static String unique(String prefix) {
        return prefix + "-" + Keys.randomHex(5);
    }

    /** The name of an app that is removed after the test, with its instances. */
    protected String newAppName() {
        String name = unique("app");
        apps.add(name);
        return name;
    }

    /** Returns the app's name once the store shows it. */
    protected String addApp(AppSpec spec) throws Exception {
        String name = newAppName();
        putApp(name, spec);
        eventually().until(() -> backend().store().apps().get(name).isPresent());
        return name;
    }
}
