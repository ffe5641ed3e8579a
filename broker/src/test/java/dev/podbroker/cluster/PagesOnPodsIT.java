package dev.podbroker.cluster;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.podbroker.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import dev.podbroker.testing.Browsers;
import dev.podbroker.testing.Client;
import dev.podbroker.testing.Jar;
import dev.podbroker.testing.ToolRun;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The launcher, the console and the command line, for what only real pods show. */
class PagesOnPodsIT extends ClusterFixture {
    private static final String SCRIPT = "echo the app speaks";

    private static final String SPEC = """
            home: {size: 1Gi}
            nodeTiers: [{name: own, nodeLabel: %s, costPerHour: 3600}]
            podTemplate: {spec: {initContainers: [{name: setup, image: "%s:1", command: [echo, prepared]}]}}
            """;

    /** What the chart adds while the editor is on. */
    private static final String EDITOR_RIGHTS = """
            apiVersion: rbac.authorization.k8s.io/v1
            kind: Role
            metadata: {name: editor}
            rules: [{apiGroups: [gcp.solutions], resources: [brokerappconfigs], verbs: [create, update]}]
            ---
            apiVersion: rbac.authorization.k8s.io/v1
            kind: RoleBinding
            metadata: {name: editor}
            roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: editor}
            subjects: [{kind: ServiceAccount, name: pod-broker-controller}]
            """;

    private final List<BrowserContext> windows = new ArrayList<>();
    private final List<String> faults = new CopyOnWriteArrayList<>();

    @TempDir
    Path folder;

    @BeforeEach
    void letTheEditorSave() {
        installation.cluster.requireNodeNetwork();
        installation.apply(EDITOR_RIGHTS);
    }

    @AfterEach
    void putThingsBack() {
        windows.forEach(BrowserContext::close);
        if (installation != null) {
            installation.kubectl("delete", "role,rolebinding", "editor", "--ignore-not-found");
            installation.kubectl("label", "nodes", "--all", "app.broker/tier-");
        }
        assertThat(faults).isEmpty();
    }

    @Test
    void anAppIsRegisteredLaunchedReadChargedAndPurged() throws Exception {
        Person ada = person();
        String app = unique("tour");
        Page console = open(client().as(Platform.ADMIN), "/_broker/admin/apps");
        Page launcher = open(ada.client(), "/");
        try (SlowRegistry registry = new SlowRegistry()) {
            register(
                    console,
                    web(app, SCRIPT, SPEC.formatted(app, registry.repository()))
                            .replace(Cluster.BUSYBOX, registry.repository()));
            followTheStart(launcher, app, registry);
            readTheLogs(launcher, app);
            readEventsAndLog(console, ada.sessionId(app));
            useTheCommandLine(ada, app);
        }
        seeTheCost(console, ada, app);
        purgeTheHome(console, ada);
    }

    private void register(Page console, String yaml) {
        console.getByText("Register an app").click();
        console.locator("#yaml").fill(yaml);
        assertThat(console.locator("#objects")).containsText("PersistentVolumeClaim");
        console.locator("#save").click();
        assertThat(console.locator("#state")).hasText("Registered");
    }

    private void followTheStart(Page launcher, String app, SlowRegistry registry) {
        Locator step = launcher.locator("#timeline [aria-current]");
        launcher.locator("[data-app=" + app + "] [data-action=launch]").click();
        assertThat(launcher.locator("#message")).containsText("tier own");
        assertThat(step).containsText("Finding a machine");
        Browsers.screenshot(launcher, "pods-machine");

        installation.kubectl("label", "nodes", "--all", "app.broker/tier=" + app);
        assertThat(launcher.locator("#message")).containsText(registry.repository());
        assertThat(step).containsText("Pulling the image");
        Browsers.screenshot(launcher, "pods-pull");

        registry.release();
        assertThat(launcher.locator("body")).hasText("hello");
    }

    private void readTheLogs(Page launcher, String app) {
        launcher.navigate(platform().gateway().url());
        launcher.locator("[data-app=" + app + "] [data-action=logs]").click();
        assertThat(launcher.locator("pb-log pre")).hasText("the app speaks");
        launcher.getByLabel("Container").selectOption("setup");
        assertThat(launcher.locator("pb-log pre")).hasText("prepared");
        Browsers.screenshot(launcher, "pods-logs");
    }

    private void readEventsAndLog(Page console, String session) {
        console.navigate(platform().gateway().url() + "/_broker/admin");
        console.locator("#sessions a[href$='/" + session + "']").click();
        assertThat(console.locator("#session"))
                .containsText(
                        admin.nodes().list().getItems().get(0).getMetadata().getName());
        assertThat(console.locator("#events")).containsText("FailedScheduling");
        assertThat(console.locator("#events")).containsText("Pulled");
        console.getByText("Show the log").click();
        assertThat(console.locator("pb-log pre")).hasText("the app speaks");
        Browsers.screenshot(console, "pods-session");
    }

    private void useTheCommandLine(Person ada, String app) {
        String token = ada.client()
                .send("POST", "/api/v1/tokens", "{\"name\": \"shell\"}")
                .field("token");
        assertThat(podbroker(token + "\n", "login", platform().gateway().url())).contains(ada.address());
        assertThat(podbroker("", "stop", app)).contains(app + " is Stopped");
        assertThat(podbroker("", "launch", app))
                .contains(
                        "Starting",
                        app + " is Running",
                        ada.client().session(app).field("url"));
        assertThat(podbroker("", "logs", app, "--container=setup")).contains("prepared");
        ada.client().stop(app);
    }

    /** A second costs 1, so even this short use shows. */
    private void seeTheCost(Page console, Person ada, String app) {
        eventually()
                .until(() -> client().as(Platform.ADMIN)
                        .get("/api/v1/admin/usage?by=user&app=" + app)
                        .body()
                        .contains(ada.address()));
        console.navigate(platform().gateway().url() + "/_broker/admin/usage?by=user&app=" + app);
        assertThat(console.locator("#items tbody tr")).containsText(ada.address());
        assertThat(Double.parseDouble(console.locator("#sum dd").first().textContent()))
                .isPositive();
        Browsers.screenshot(console, "pods-usage");
    }

    private void purgeTheHome(Page console, Person ada) {
        var claims = admin.persistentVolumeClaims().inNamespace(ada.namespace());
        console.navigate(platform().gateway().url() + "/_broker/admin/homes?user=" + ada.address());
        console.getByText("Purge…").click();
        assertThat(console.locator("#purge-summary")).containsText("would delete 1 home, 1 GiB");
        Browsers.screenshot(console, "pods-dry-run");
        assertThat(claims.list().getItems()).singleElement().matches(claim -> !claim.isMarkedForDeletion());

        console.getByLabel("I understand").check();
        console.locator("#purge [type=submit]").click();
        assertThat(console.locator("#done")).hasText("Deleted 1 home.");
        eventually().until(() -> claims.list().getItems(), List::isEmpty);
    }

    private Page open(Client as, String path) {
        BrowserContext window = Browsers.open(new Browser.NewContextOptions().setExtraHTTPHeaders(as.headers()));
        windows.add(window);
        Page page = window.newPage();
        page.onPageError(faults::add);
        page.navigate(platform().gateway().url() + path);
        return page;
    }

    private String podbroker(String input, String... arguments) {
        return ToolRun.isolated(folder, Map.of(), input, Jar.built().command(arguments))
                .orFail();
    }
}
