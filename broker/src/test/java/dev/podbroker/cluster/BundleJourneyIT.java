package dev.podbroker.cluster;

import static dev.podbroker.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.Cookie;
import dev.podbroker.settings.Routing;
import dev.podbroker.store.Json;
import dev.podbroker.testing.Browsers;
import dev.podbroker.testing.Client;
import dev.podbroker.testing.Prerequisites;
import dev.podbroker.testing.SampleBundles;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A bundle of each type in Chromium, on real pods, with the rights that the chart gives. */
class BundleJourneyIT extends ClusterFixture {
    private static final String HOOKS = """
            shutdownHooks:
              - {selector: app=nothing, container: web, command: "echo wrong pod >> /home/notes.txt"}
              - {container: web, command: "exit 1"}
              - {selector: app=%s, container: socket, command: "echo hook in $(hostname) >> /home/notes.txt"}
            """;

    private static Platform own;
    private static SignInProxy front;
    private static String podPort;

    @BeforeAll
    static void start() throws IOException {
        Cluster.get().requireNodeNetwork();
        Installation installation = new Installation();
        installation.apply(SampleBundles.rights(installation.namespace));
        front = new SignInProxy();
        int port = Prerequisites.freePort();
        podPort = installation
                        .cluster
                        .admin()
                        .nodes()
                        .list()
                        .getItems()
                        .get(0)
                        .getStatus()
                        .getAddresses()
                        .get(0)
                        .getAddress()
                + ":" + port;
        int channel = Prerequisites.freePort();
        String api = installation.cluster.apiUrl();
        Broker gateway = new Broker(
                installation,
                "gateway",
                Routing.HOST,
                front.url(),
                api,
                "--bind=0.0.0.0",
                "--admin=" + Platform.ADMIN,
                "--broker.channel.url=http://127.0.0.1:" + channel,
                "--broker.pods.api.port=" + port);
        Broker controller = new Broker(
                installation, "controller", Routing.HOST, front.url(), api, "--broker.channel.port=" + channel);
        own = new Platform(installation, gateway, controller);
        front.forwardTo(gateway.awaitReady().client());
        controller.awaitReady();
    }

    @AfterAll
    static void stop() throws IOException {
        if (own != null) {
            own.gateway().kill();
            own.controller().kill();
            front.close();
            String namespace = own.installation().namespace;
            own.installation().kubectl("delete", "clusterrole,clusterrolebinding", namespace + "-bundles");
            own.installation().remove();
        }
    }

    @Override
    Platform platform() {
        return own;
    }

    @Test
    void aStatefulSetIsLaunchedUsedEndedFromInsideAndFindsItsHomeAgain() {
        String app = unique("notes");
        installation.apply(SampleBundles.notesBundle(app, Map.of()));
        applyApp(app, SampleBundles.notes(app, spec("desk")));
        Person ada = person();
        String pod = ada.sessionId(app) + "-desk-0";

        try (BrowserContext browser = signedIn(ada)) {
            Page page = browser.newPage();
            useAndQuit(page, ada, app);
            assertThat(admin.pods().inNamespace(ada.namespace()).list().getItems())
                    .isEmpty();
            assertThat(admin.services().inNamespace(ada.namespace()).list().getItems())
                    .isEmpty();
            assertThat(status(ada.sessionId(app)).at("/home/uid").asString())
                    .isEqualTo(admin.persistentVolumeClaims()
                            .inNamespace(ada.namespace())
                            .withName("persist-" + pod)
                            .require()
                            .getMetadata()
                            .getUid());

            launch(page, app);
            assertThat(notes(page)).containsExactly("milk", "hook in " + pod);
        }
        assertThat(ada.client()
                        .get("/api/v1/sessions/" + app + "/logs?container=socket")
                        .body())
                .contains("\"source\":\"live\"", "\"containers\":[\"web\",\"socket\"");
        assertThat(client().as(Platform.ADMIN)
                        .get("/api/v1/admin/homes?app=" + app)
                        .body())
                .contains(ada.namespace() + "/persist-" + pod, ada.address(), "InUse");
        Person bob = person();
        String notes = ada.client().session(app).field("url") + "files/notes.txt";
        assertThat(bob.client().visit(notes).status()).isEqualTo(403);
        ada.client().send("POST", "/api/v1/sessions/" + app + "/shares", Json.text(Map.of("user", bob.address())));
        eventually().until(() -> bob.client().visit(notes).body(), body -> body.startsWith("milk"));

        applyApp(app, SampleBundles.notes(app, spec("desk") + "maxSessions: 1"));
        click(bob, app);
        eventually().until(() -> bob.client().session(app).field("phase"), "Queued"::equals);
        bob.client().stop(app);

        String first = status(ada.sessionId(app)).path("instance").asString();
        admin.pods().inNamespace(ada.namespace()).withName(pod).delete();
        awaitNewPod(ada, app, first);
        assertThat(fetch(ada, app, "files/notes.txt")).startsWith("milk");

        applyApp(app, SampleBundles.notes(app, spec("desk") + "idle: {timeout: 1s}"));
        awaitStatus(ada.sessionId(app), "Sleeping", "Idle");
        applyApp(app, SampleBundles.notes(app, spec("desk")));
        Client.Reply woken = ada.client()
                .with("Prefer", "wait=170")
                .visit(ada.client().session(app).field("url") + "files/notes.txt");
        assertThat(woken.body().lines()).containsExactly("milk", "hook in " + pod, "hook in " + pod);
    }

    @Test
    void aPoolsPodIsClaimedUsedEndedFromInsideAndNeverServesAgain() {
        String app = unique("kiosk");
        installation.apply(SampleBundles.kioskBundle(app, Map.of()));
        installation.apply(SampleBundles.kioskUserBundle(app, Map.of()));
        applyApp(app, SampleBundles.kiosk(app, spec(app)));
        eventually()
                .until(() -> installation
                                .resource("brokerappconfigs", app)
                                .at("/status/warmPool/ready")
                                .asInt(0)
                        == 1);
        String warm = admin.pods()
                .inNamespace(app)
                .list()
                .getItems()
                .get(0)
                .getMetadata()
                .getName();
        Person ada = person();

        try (BrowserContext browser = signedIn(ada)) {
            Page page = browser.newPage();
            useAndQuit(page, ada, app);
            assertThat(admin.pods().inNamespace(app).withName(warm).get()).isNull();
            assertThat(admin.services().inNamespace(app).list().getItems()).isEmpty();

            launch(page, app);
            assertThat(notes(page)).containsExactly("milk", "hook in " + warm);
        }

        String claimed = status(ada.sessionId(app)).path("instance").asString();
        applyApp(app, SampleBundles.kiosk(app, spec(app) + "disabled: true"));
        eventually()
                .untilAsserted(
                        () -> assertThat(admin.pods().inNamespace(app).list().getItems())
                                .extracting(pod -> pod.getMetadata().getUid())
                                .containsExactly(claimed));
        assertThat(fetch(ada, app, "files/notes.txt")).startsWith("milk");
    }

    private static String spec(String podLabel) {
        return "appParams: [{name: broker, default: \"" + podPort + "\"}]\n" + HOOKS.formatted(podLabel);
    }

    private void useAndQuit(Page page, Person person, String app) {
        launch(page, app);
        page.getByLabel("Note").fill("milk");
        button(page.locator("body"), "Keep").click();
        page.locator("#answer:text('kept')").waitFor();
        button(page.locator("body"), "Quit").click();
        eventually().until(() -> person.client().session(app).field("phase"), "Stopped"::equals);
    }

    /** Returns once the page's WebSocket, which another container serves, has echoed. */
    private static void launch(Page page, String app) {
        page.navigate(front.url());
        button(page.locator("[data-app=" + app + "]"), "Launch").click();
        page.locator("#echo:text('ping')").waitFor();
        assertThat(URI.create(page.url()).getPath()).isEqualTo("/" + app + "/");
    }

    /** The pod has them at /home/, so only the rewritten path finds them. */
    private static List<String> notes(Page page) {
        page.navigate(page.url() + "files/notes.txt");
        return page.locator("body > pre").textContent().lines().toList();
    }

    private static Locator button(Locator within, String name) {
        return within.getByRole(AriaRole.BUTTON, new Locator.GetByRoleOptions().setName(name));
    }

    private static BrowserContext signedIn(Person person) {
        BrowserContext context = Browsers.open();
        context.addCookies(List.of(new Cookie(SignInProxy.COOKIE, person.address()).setUrl(front.url())));
        return context;
    }
}
