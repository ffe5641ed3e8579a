package dev.podbroker.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.identity.User;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Sessions on hosts of their own, under HTTPS, and the hand-off that signs a browser in there. */
class HostRoutingTest {
    private static final String LAUNCHER = "https://apps.example.com";
    private static final String PAGE = "Accept: text/html";
    private static final String NAVIGATION = "Sec-Fetch-Mode: navigate\r\nSec-Fetch-Dest: document";

    @RegisterExtension
    static final Rig rig =
            new Rig("--broker.auth=header", "--broker.url=" + LAUNCHER, "--broker.session-domain=s.example.com");

    /** A hand-off before its last step. */
    private record Ticket(String link, String nonceCookie) {}

    private Scripted ada;

    @BeforeEach
    void run() throws IOException {
        ada = rig.run();
    }

    @Test
    void theCommonLinkRedirectsToTheCallersOwnHost() throws IOException {
        assertThat(rig.get(LAUNCHER + "/app/a%2Fb?c=d", ada.owner()).header("Location"))
                .isEqualTo("https://" + ada.id() + ".s.example.com/a%2Fb?c=d");
    }

    @Test
    void theHandOffEndsWhereItBeganWithAHostOnlyCookie() throws IOException {
        String wanted = ada.url("/lab?file=a%20b&x=1+2;y");
        Message begun = rig.get(wanted, PAGE);
        assertThat(begun.header("Location")).startsWith(LAUNCHER + HandOff.VOUCH_PATH);
        Message vouched = rig.get(begun.header("Location"), ada.owner());
        Message entered = rig.get(vouched.header("Location"), begun.cookie());

        assertThat(entered.header("Location")).isEqualTo(wanted);
        assertThat(List.of(begun.header("Set-Cookie"), entered.header("Set-Cookie")))
                .allSatisfy(cookie -> assertThat(cookie)
                        .startsWith("__Host-podbroker-")
                        .contains("; Secure", "; HttpOnly", "; Path=/")
                        .doesNotContain("Domain"));
        assertThat(ada.relay(Rig.request("GET", wanted, entered.cookie(), begun.cookie()))
                        .request()
                        .headerLines())
                .containsExactlyInAnyOrder(
                        "Host: " + ada.id() + ".s.example.com",
                        "X-Forwarded-Host: " + ada.id() + ".s.example.com",
                        "X-Forwarded-For: 127.0.0.1",
                        "X-Forwarded-Proto: https",
                        ada.owner());
    }

    @Test
    void tabsThatOpenTogetherShareANonce() throws IOException {
        String nonce = rig.get(ada.url("/one"), PAGE).cookie();

        assertThat(rig.get(ada.url("/two"), PAGE, nonce).cookie()).isEqualTo(nonce);
    }

    @Test
    void aSignedOutFetchGets401AndNoCookie() throws IOException {
        for (String request : List.of(
                Rig.request("GET", ada.url("/")),
                Rig.request("GET", ada.url("/"), PAGE, "Sec-Fetch-Mode: cors"),
                Rig.request("GET", ada.url("/ws"), Scripted.UPGRADE),
                Rig.request("POST", ada.url("/"), PAGE))) {
            Message reply = rig.send(request).read();
            assertThat(reply.refusal()).isEqualTo("401 SignedOut");
            assertThat(reply.headers("Set-Cookie")).isEmpty();
        }
    }

    @Test
    void nobodyElseGetsInWhateverTheySend() throws IOException {
        Scripted bob = rig.run();
        String bobsCookie = signIn(bob);

        for (String path : List.of("/", "/_broker/session", "/_broker/session/events", "/../" + bob.id())) {
            assertThat(rig.get(ada.url(path), bob.owner(), "X-Forwarded-Host: " + bob.id() + ".s.example.com")
                            .refusal())
                    .isEqualTo("403 NotYourSession");
            assertThat(rig.get(ada.url(path), bobsCookie).refusal()).isEqualTo("401 SignedOut");
        }
        assertThat(rig.get(ada.url("/").toUpperCase(Locale.ROOT), bob.owner()).refusal())
                .isEqualTo("403 NotYourSession");
        assertThat(rig.get(ada.url("/"), bob.owner(), signIn(ada)).refusal()).isEqualTo("403 NotYourSession");
        assertThat(rig.get(rig.get(ada.url("/"), PAGE).header("Location"), bob.owner())
                        .refusal())
                .isEqualTo("403 NotYourSession");
        assertThat(rig.get(ada.url("/_broker/assets/../session")).status()).isIn(400, 404);
        assertThat(ada.call("GET", "/first").seen().startLine()).startsWith("GET /first");
    }

    @Test
    void aUserWhoseIdCollidesIsNotTheOwner() throws IOException {
        User first = User.of("twin1204988@example.com");
        User second = User.of("twin3533744@example.com");
        assertThat(first.id()).isEqualTo(second.id());
        Scripted session = rig.run("app", first.address());

        assertThat(rig.get(session.url("/"), "X-Forwarded-Email: " + second).refusal())
                .isEqualTo("403 NotYourSession");
        assertThat(rig.get(rig.get(session.url("/"), PAGE).header("Location"), "X-Forwarded-Email: " + second)
                        .refusal())
                .isEqualTo("403 NotYourSession");
    }

    @Test
    void aSessionsCookieIsGoodForItsHostAlone() throws IOException {
        String cookie = signIn(ada);

        assertThat(rig.get(ada.url("/_broker/session"), cookie).body()).contains("Running");
        assertThat(rig.get(LAUNCHER + "/api/v1/sessions", cookie).status()).isEqualTo(401);
        assertThat(rig.get(ada.url("/").replace("//app-", "//other-"), cookie).status())
                .isEqualTo(401);
        assertThat(rig.get(ada.url("/_broker/admin"), cookie).status()).isEqualTo(404);
        assertThat(rig.get(ada.url(HandOff.VOUCH_PATH), cookie).status()).isEqualTo(404);
    }

    @Test
    void aTicketIsGoodForOneBrowserAndHost() throws IOException {
        Ticket ticket = ticket(ada);
        String value = ticket.link().split("[=&]", -1)[1];

        for (Message refused : List.of(
                rig.get(ticket.link()),
                rig.get(ticket.link(), ticket(ada).nonceCookie()),
                rig.get(ticket.link().replace("//app-", "//other-"), ticket.nonceCookie()),
                rig.get(ticket.link().replace("ticket=", "ticket=%zz"), ticket.nonceCookie()))) {
            assertThat(refused.refusal()).isEqualTo("403 StaleTicket");
            assertThat(refused.headers("Set-Cookie")).isEmpty();
        }
        assertThat(rig.get(ada.url("/"), "Cookie: __Host-podbroker-session=" + value)
                        .status())
                .isEqualTo(401);
    }

    @Test
    void aTicketLastsAMinuteAndTheCookieHalfADay() throws IOException {
        Ticket ticket = ticket(ada);
        String enter = Rig.request("GET", ticket.link(), ticket.nonceCookie());
        String ask = Rig.request("GET", ada.url("/_broker/session"), signIn(ada));

        assertThat(statusAfter(Duration.ofSeconds(20), enter)).isEqualTo(302);
        assertThat(statusAfter(Duration.ofSeconds(60), enter)).isEqualTo(403);
        assertThat(statusAfter(Duration.ofHours(11), ask)).isEqualTo(200);
        assertThat(statusAfter(Duration.ofHours(12), ask)).isEqualTo(401);
    }

    @Test
    void nextNeverLeavesTheHost() throws IOException {
        Ticket ticket = ticket(ada);

        for (String next : List.of(
                "https://other.example/",
                "//other.example",
                "/\\other.example",
                "@other.example",
                ".other.example",
                ":1",
                "/\r\nSet-Cookie: a=b",
                "")) {
            Message entered = rig.get(
                    ticket.link().replaceFirst("next=.*", "next=") + URLEncoder.encode(next, UTF_8),
                    ticket.nonceCookie());
            assertThat(entered.header("Location")).as(next).startsWith(ada.url("/"));
            assertThat(entered.headers("Set-Cookie")).hasSize(1);
        }
    }

    @Test
    void unknownHostsAreRefused() throws IOException {
        for (String host : List.of(
                "s.example.com",
                "x." + ada.id() + ".s.example.com",
                ada.id() + ".s.example.com.other.example",
                ada.id() + ".example.com")) {
            assertThat(rig.get("https://" + host + "/", ada.owner()).refusal()).isEqualTo("421 UnknownHost");
        }
    }

    @Test
    void onlyOurOwnPrefixIsKeptFromTheApp() throws IOException {
        for (String path : List.of("/api/v1/sessions", "/healthz", "/app/")) {
            Scripted.Seen seen = ada.relay(
                    ada.request("GET", path),
                    "Service-Worker-Allowed: /",
                    "Clear-Site-Data: \"cache\"",
                    "Location: /login",
                    "Set-Cookie: a=1; Domain=example.com");
            assertThat(seen.request().startLine()).isEqualTo("GET " + path + " HTTP/1.1");
            assertThat(seen.reply().headerLines())
                    .contains("Service-Worker-Allowed: /", "Clear-Site-Data: \"cache\"", "Location: /login");
            assertThat(seen.reply().header("Set-Cookie")).isEqualTo("a=1");
        }
    }

    @Test
    void otherOriginsPagesAreRefusedByTheAppsHostAndTheLauncherAlike() throws IOException {
        for (String url : List.of(ada.url("/"), LAUNCHER + "/api/v1/sessions")) {
            for (String headers : List.of(
                    "Origin: https://app-0123456789.s.example.com",
                    "Origin: https://other.example\r\n" + String.join("\r\n", Scripted.UPGRADE),
                    "Origin: http://" + URI.create(url).getHost(),
                    "Origin: https://" + URI.create(url).getHost() + ":8443",
                    "Origin: null",
                    "Sec-Fetch-Site: same-site\r\nSec-Fetch-Mode: no-cors\r\nSec-Fetch-Dest: script",
                    "Sec-Fetch-Site: same-site\r\nSec-Fetch-Mode: navigate\r\nSec-Fetch-Dest: iframe",
                    "Sec-Fetch-Site: cross-site")) {
                assertThat(rig.get(url, ada.owner(), headers).status())
                        .as(headers)
                        .isEqualTo(403);
            }
            assertThat(rig.send(Rig.request("POST", url, ada.owner(), "Sec-Fetch-Site: same-site", NAVIGATION))
                            .read()
                            .refusal())
                    .isEqualTo("403 ForeignOrigin");
        }
    }

    @Test
    void ownPagesAndTopLevelLinksPass() throws IOException {
        for (String request : List.of(
                ada.request("POST", "/", "Origin: " + ada.url(""), "Sec-Fetch-Site: same-origin"),
                ada.request("POST", "/", "Origin: null", "Sec-Fetch-Site: same-origin"),
                ada.request("POST", "/"),
                ada.request("GET", "/", "Sec-Fetch-Site: none"),
                ada.request("GET", "/", "Sec-Fetch-Site: cross-site", NAVIGATION))) {
            assertThat(ada.relay(request).reply().status()).isEqualTo(200);
        }
    }

    private static Ticket ticket(Scripted session) throws IOException {
        Message begun = rig.get(session.url("/"), PAGE);
        return new Ticket(rig.get(begun.header("Location"), session.owner()).header("Location"), begun.cookie());
    }

    private static String signIn(Scripted session) throws IOException {
        Ticket ticket = ticket(session);
        return rig.get(ticket.link(), ticket.nonceCookie()).cookie();
    }

    private static int statusAfter(Duration time, String request) throws IOException {
        Wire client = rig.connect(rig.replica(Patience.USUAL, Clock.offset(Clock.systemUTC(), time))
                .port());
        client.send(request);
        return client.read().status();
    }
}
