package dev.podbroker.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podbroker.identity.User;
import dev.podbroker.selkies.routing.Cases;
import dev.podbroker.selkies.routing.Rule;
import dev.podbroker.session.HeaderEdits;
import dev.podbroker.session.Route;
import dev.podbroker.session.SessionKey;
import dev.podbroker.session.SessionViews;
import dev.podbroker.settings.Addresses;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Sessions that have routes of their own, as bundles do. */
class RoutesTest {
    private static final String LAUNCHER = "https://broker.example.com";
    private static final String PREVIEW = "https://preview.example.net";
    private static final Route.Headers OPEN =
            new Route.Headers(HeaderEdits.NONE, HeaderEdits.NONE, new Route.Cors(List.of("*"), List.of("PUT"), true));

    @RegisterExtension
    static final Rig rig =
            new Rig("--broker.auth=header", "--broker.url=" + LAUNCHER, "--broker.session-domain=s.example.com");

    private RoutedGateway gateway;

    @BeforeEach
    void start() {
        gateway = new RoutedGateway(rig, rig.bean(Addresses.class));
    }

    @Test
    void theRulesThatSelkiesRenderedTakeEachPathAndHostToItsPortUnderEitherRouting() throws IOException {
        rig.broker().putApp("xfce-desktop", Rig.APP);
        Scripted ada = rig.run("xfce-desktop", "ada+lab@example.com");
        Map<String, RoutedGateway.Port> ports = new HashMap<>();
        List<Route> routes = new ArrayList<>();
        for (Rule rule : Cases.translate("vdi-files-proxy-preview").rules()) {
            ports.put(rule.port(), gateway.port("pod"));
            routes.add(new Route(
                    rule.host(),
                    rule.prefix(),
                    rule.rewrite(),
                    rule.headers(),
                    ports.get(rule.port()).endpoint()));
        }
        RoutedGateway byPath = new RoutedGateway(rig, new Addresses(URI.create(LAUNCHER), null));
        String preview = "https://xfce-desktop-port-8000.endpoints.demo-project.cloud.goog";

        for (RoutedGateway each : List.of(gateway, byPath)) {
            each.give(ada, routes);
            String base = (each.equals(byPath) ? LAUNCHER : ada.url("")) + "/xfce-desktop/";
            for (List<String> row : List.of(
                    List.of(base + "?a=%2f", "8082", "/?a=%2f"),
                    List.of(base + "files", "8082", "/files"),
                    List.of(base + "files/a%20b/../c", "3181", "/a%20b/../c"),
                    List.of(base + "connect/proxy/22", "8022", "/proxy/22"),
                    List.of(base + "connect/", "8085", "/"),
                    List.of(preview + "/", "8000", "/"),
                    List.of(preview + "/xfce-desktop/files/", "8000", "/xfce-desktop/files/"))) {
                assertThat(each.relay(ports.get(row.get(1)), "GET", row.get(0), ada.owner())
                                .request()
                                .startLine())
                        .isEqualTo("GET " + row.get(2) + " HTTP/1.1");
            }
            Browser.assertCarries(each.openWebSocket(ports.get("8082"), base + "ws", ada.owner()));
        }
        // Taken as a pattern, Ada's address would match this one and not her own.
        assertThat(gateway.ask("GET", ada.url("/xfce-desktop/"), "X-Forwarded-Email: adalab@example.com")
                        .refusal())
                .isEqualTo("403 NotYourSession");
    }

    @Test
    void aFurtherHostLeadsEachUserToTheirOwnSessionAndOnlyWhileARouteNamesIt() throws IOException {
        Scripted ada = rig.run();
        Scripted bob = rig.run();
        RoutedGateway.Port adas = gateway.port("ada");
        RoutedGateway.Port bobs = gateway.port("bob");
        assertThat(gateway.ask("GET", PREVIEW + "/", ada.owner()).refusal()).isEqualTo("421 UnknownHost");

        gateway.give(ada, List.of(preview(adas, OPEN)));
        gateway.give(bob, List.of(preview(bobs, OPEN)));

        assertThat(gateway.relay(adas, "GET", PREVIEW + "/", ada.owner())
                        .request()
                        .headerLines())
                .contains(ada.owner());
        assertThat(gateway.relay(bobs, "GET", PREVIEW + "/", bob.owner())
                        .request()
                        .headerLines())
                .contains(bob.owner());
        assertThat(gateway.ask(
                                "GET",
                                PREVIEW + "/",
                                "X-Goog-Authenticated-User-Email: " + ada.key().user())
                        .status())
                .isEqualTo(401);
        assertThat(gateway.ask("GET", PREVIEW + "/", "Accept: text/html").header("Location"))
                .startsWith(LAUNCHER + HandOff.VOUCH_PATH + "?host=preview.example.net");

        ada.stop();
        bob.stop();
        await().atMost(Wire.LONGEST_WAIT)
                .until(() -> gateway.ask("GET", PREVIEW + "/", ada.owner()).status() == 421);
    }

    @Test
    void aHostsRootLeadsToThePrefixAndWhatNoRouteServesSaysSo() throws IOException {
        Scripted ada = rig.run();
        gateway.give(ada, List.of(new Route(null, "/app/", "/", Route.Headers.NONE, null)));

        assertThat(gateway.ask("GET", ada.url("/?a"), ada.owner()).header("Location"))
                .isEqualTo("/app/?a");
        assertThat(gateway.ask("GET", ada.url("/app"), ada.owner()).header("Location"))
                .isEqualTo("/app/");
        assertThat(gateway.ask("GET", ada.url("/other"), ada.owner()).refusal()).isEqualTo("404 NoRoute");
        assertThat(gateway.ask("GET", ada.url("/app/"), ada.owner()).refusal()).isEqualTo("503 RouteNotReady");
    }

    @Test
    void anAppThatLivesOnlyOnItsOwnHostIsReachedByItsLinkAndOnTheSessionsHost() throws IOException {
        rig.broker().putApp("ide", "launchURL: https://IDE.example.net/\n" + Rig.APP);
        Scripted ada = rig.run("ide", rig.newUser());
        RoutedGateway.Port ide = gateway.port("pod");
        List<Route> routes = List.of(
                preview(gateway.port("pod"), OPEN),
                new Route("ide.example.net", "/", null, Route.Headers.NONE, ide.endpoint()));
        RoutedGateway byPath = new RoutedGateway(rig, new Addresses(URI.create(LAUNCHER), null));
        gateway.give(ada, routes);
        byPath.give(ada, routes);

        assertThat(byPath.ask("GET", LAUNCHER + "/ide/", ada.owner()).header("Location"))
                .isEqualTo("https://IDE.example.net/");
        assertThat(gateway.ask("GET", ada.url("/ide/"), ada.owner()).header("Location"))
                .isEqualTo("/");
        assertThat(gateway.relay(ide, "GET", ada.url("/a?b"), ada.owner())
                        .request()
                        .startLine())
                .isEqualTo("GET /a?b HTTP/1.1");
        assertThat(gateway.ask("GET", ada.url("/"), "X-Forwarded-Email: " + rig.newUser())
                        .refusal())
                .isEqualTo("403 NotYourSession");
    }

    @Test
    void aBundleKeepsItsPrefixOnTheWayToItsSessionsHost() throws IOException {
        rig.broker().putApp("bundled", "bundle: {configMapRef: {name: b}}\nserviceName: web\nlaunchURL: /bundled/lab");
        SessionKey key = new SessionKey("bundled", User.of(rig.newUser()), null);
        String origin = rig.bean(Addresses.class).sessionOrigin(key.id());

        assertThat(rig.get(LAUNCHER + "/bundled/a?b", "X-Forwarded-Email: " + key.user())
                        .header("Location"))
                .isEqualTo(origin + "/bundled/a?b");
        assertThat(rig.bean(SessionViews.class).of(key).url()).startsWith(origin + "/bundled/");
    }

    @Test
    void aRouteEditsHeadersButCannotUndoTheRelaysOwnRules() throws IOException {
        Scripted ada = rig.run();
        RoutedGateway.Port port = gateway.port("pod");
        Route.Headers edits = new Route.Headers(
                new HeaderEdits(
                        List.of("X-Drop"), Map.of("X-Forwarded-Email", "eve@example.com"), Map.of("X-Tag", "two")),
                new HeaderEdits(
                        List.of("Server"),
                        Map.of("X-Own", "route", "Set-Cookie", "theme=dark; Domain=example.com"),
                        Map.of("set-cookie", "__Host-podbroker-session=x", "SET-COOKIE", "broker_app=x")),
                null);
        gateway.give(ada, List.of(new Route(null, "/app/", null, edits, port.endpoint())));

        Scripted.Seen seen = gateway.relay(
                port,
                "GET",
                ada.url("/app/x"),
                ada.owner(),
                "X-Tag: one",
                "X-Drop: 1",
                "X-Goog-IAP-JWT-Assertion: secret",
                "Authorization: Bearer secret",
                "Cookie: broker_app=secret; __Host-podbroker-session=secret; broker_id=7");

        assertThat(seen.request().startLine()).isEqualTo("GET /app/x HTTP/1.1");
        assertThat(seen.request().headerLines())
                .contains(ada.owner(), "X-Tag: one", "X-Tag: two", "Cookie: broker_id=7")
                .noneMatch(line -> line.contains("secret") || line.contains("eve@") || line.contains("X-Drop"));
        assertThat(seen.reply().headers("Set-Cookie")).containsExactly("theme=dark");
        assertThat(seen.reply().header("X-Own")).isEqualTo("route");
        assertThat(seen.reply().header("Server")).isNull();
    }

    @Test
    void aCorsPolicyLetsInThePagesOfTheSameSessionAndOfNoOther() throws IOException {
        Scripted ada = rig.run();
        Scripted bob = rig.run();
        RoutedGateway.Port port = gateway.port("pod");
        gateway.give(
                ada, List.of(preview(port, OPEN), new Route(null, "/app/", "/", Route.Headers.NONE, port.endpoint())));
        String own = "Origin: " + ada.url("");

        Message preflight = gateway.ask("OPTIONS", PREVIEW + "/x", own, "Access-Control-Request-Method: PUT");
        Message reply =
                gateway.relay(port, "PUT", PREVIEW + "/x", ada.owner(), own).reply();

        assertThat(preflight.status()).isEqualTo(200);
        assertThat(preflight.header("Access-Control-Allow-Methods")).isEqualTo("PUT");
        for (Message each : List.of(preflight, reply)) {
            assertThat(each.header("Access-Control-Allow-Origin")).isEqualTo(ada.url(""));
            assertThat(each.header("Access-Control-Allow-Credentials")).isEqualTo("true");
        }
        for (List<String> refused : List.of(
                List.of("GET", PREVIEW + "/x", "Origin: " + bob.url("")),
                List.of("GET", PREVIEW + "/x", "Origin: https://other.example"),
                List.of("GET", PREVIEW + "/x", "Origin: null"),
                List.of("GET", PREVIEW + "/x", "Sec-Fetch-Site: same-site"),
                List.of("DELETE", PREVIEW + "/x", own),
                List.of("GET", PREVIEW + "/_broker/session", own),
                List.of("GET", ada.url("/app/"), "Origin: " + PREVIEW),
                List.of("GET", LAUNCHER + "/broker/", "Origin: " + PREVIEW))) {
            assertThat(gateway.ask(refused.get(0), refused.get(1), ada.owner(), refused.get(2))
                            .refusal())
                    .as("%s", refused)
                    .isEqualTo("403 ForeignOrigin");
        }

        bob.stop();
        assertThat(gateway.ask("GET", PREVIEW + "/x", bob.owner(), "Origin: " + bob.url(""), "Prefer: wait=5")
                        .refusal())
                .isEqualTo("403 ForeignOrigin");
        assertThat(bob.stored().wanted()).isFalse();
    }

    @Test
    void connectionsBelongToAPodSoThatOneThatIsReplacedEndsOnlyItsOwnStreams() throws IOException {
        Scripted ada = rig.run();
        RoutedGateway.Port main = gateway.port("main");
        RoutedGateway.Port side = gateway.port("side");
        Route toMain = new Route(null, "/app/", "/", Route.Headers.NONE, main.endpoint());
        gateway.give(ada, List.of(preview(side, OPEN), toMain));
        Scripted.Call desktop = gateway.openWebSocket(main, ada.url("/app/ws"), ada.owner());
        Scripted.Call first = gateway.openWebSocket(side, PREVIEW + "/ws", ada.owner());

        RoutedGateway.Port sameAddress = new RoutedGateway.Port("successor", side.listener());
        gateway.give(ada, List.of(preview(sameAddress, OPEN), toMain));

        assertThat(Browser.lastFrame(first)).isEqualTo(Frame.close(1001));
        Browser.assertCarries(desktop);
        Scripted.Call second = gateway.openWebSocket(sameAddress, PREVIEW + "/ws", ada.owner());

        ada.stop();
        assertThat(Browser.lastFrame(desktop)).isEqualTo(Frame.close(1001));
        assertThat(Browser.lastFrame(second)).isEqualTo(Frame.close(1001));
    }

    private static Route preview(RoutedGateway.Port port, Route.Headers headers) {
        return new Route("preview.example.net", "/", null, headers, port.endpoint());
    }
}
