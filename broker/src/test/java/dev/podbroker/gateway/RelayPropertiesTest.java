package dev.podbroker.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.settings.Addresses;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaders;
import java.net.InetAddress;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

/** What holds of hosts, redirects, forwarding headers and frames, whatever is sent. */
class RelayPropertiesTest {
    private static final String SEED = "20260101";
    private static final String HOST = "apps.example.com";
    private static final String DOMAIN = "sessions.example.com";
    private static final Addresses ADDRESSES = new Addresses(URI.create("https://" + HOST + ":8443"), DOMAIN);

    @Provide
    Arbitrary<String> hosts() {
        return joined(
                4,
                HOST,
                DOMAIN,
                "." + DOMAIN,
                "." + DOMAIN,
                ".SESSIONS.example.com",
                "app-1",
                "App-2",
                "evil.test",
                "localhost",
                "[::1]",
                ".",
                ":",
                ":8443",
                "@",
                "/",
                "\\",
                "#",
                "?",
                "]",
                "%2e",
                " x",
                "\u00e9");
    }

    @Provide
    Arbitrary<String> paths() {
        return joined(6, "/", "/", "app", "apple", "x", ".", "..", "%2F", "?", "#", ";", "a=b", HOST)
                .map(rest -> "/" + rest);
    }

    @Provide
    Arbitrary<String> hops() {
        return joined(8, "10.0.0.1", "192.0.2.66", "::1", ",", ", ", ":", "[", "]", "%", ".", "80", "unknown");
    }

    @Property(seed = SEED, tries = 5000)
    void aHostThatIsAcceptedIsOneThatABrowserReadsTheSameWay(@ForAll("hosts") String header) {
        Authority authority = authority(header);
        String session = authority == null ? null : ADDRESSES.sessionIdOf(authority.name());
        boolean launcher = authority != null && ADDRESSES.isLauncher(authority.name());
        if (session == null && !launcher) {
            return;
        }
        assertThat(launcher && session != null).isFalse();
        assertThat(URI.create("https://" + header + "/").getHost()).isEqualToIgnoringCase(authority.name());
        if (session != null) {
            assertThat(ADDRESSES.sessionOrigin(session)).isEqualTo("https://" + authority.name() + ":8443");
            assertThat(session).doesNotContain(".");
        }
    }

    @Property(seed = SEED)
    void aSessionsHostLeadsBackToItAndNoNameAroundItDoes(
            @ForAll @Size(min = 1, max = 40) List<@IntRange(max = 35) Integer> digits) {
        String id =
                digits.stream().map(digit -> Integer.toString(digit, 36)).collect(Collectors.joining("", "", "-3ca9"));
        String host = URI.create(ADDRESSES.sessionOrigin(id)).getHost();

        assertThat(ADDRESSES.sessionIdOf(
                        authority(host.toUpperCase(Locale.ROOT) + ":1").name()))
                .isEqualTo(id);
        assertThat(Stream.of("x." + host, host + ".x", id + DOMAIN, host + "x"))
                .map(ADDRESSES::sessionIdOf)
                .containsOnlyNulls();
    }

    @Property(seed = SEED)
    void aRedirectToTheAppItselfGetsOnePrefixHoweverOftenItPasses(
            @ForAll("paths") String path, @ForAll boolean absolute) {
        String origin = absolute || path.startsWith("//") ? "https://" + HOST : "";
        boolean prefixed = path.matches("/app([/?#].*)?");

        String once = redirected(origin + path);

        assertThat(once).isEqualTo(origin + (prefixed ? "" : "/app") + path);
        assertThat(redirected(once)).isEqualTo(once);
    }

    @Property(seed = SEED)
    void aRedirectElsewhereOrARelativeOnePassesUnchanged(@ForAll("paths") String path) {
        for (String start : List.of("https://other.test", "//" + HOST + ".test", "https://" + HOST + ":1", "x", "..")) {
            assertThat(redirected(start + path)).isEqualTo(start + path);
        }
    }

    @Property(seed = SEED)
    void nothingThatAClientWritesChangesWhoItIs(@ForAll("hops") String forged) {
        Peer proxy = new Peer(
                InetAddress.getLoopbackAddress(), new TrustedProxies(List.of("127.0.0.0/8", "::1/128", "10.0.0.0/8")));

        assertThat(proxy.clientOf(new DefaultHttpHeaders().add("X-Forwarded-For", forged)))
                .isNotNull();
        assertThat(proxy.textOf(proxy.clientOf(
                        new DefaultHttpHeaders().add("X-Forwarded-For", forged + ",192.0.2.1,10.0.0.1"))))
                .isEqualTo("192.0.2.1");
    }

    @Property(seed = SEED)
    void anyBytesAreReadAsTheSameFramesHoweverTheyAreSplit(
            @ForAll @Size(max = 600) byte[] bytes,
            @ForAll @Size(min = 1, max = 8) List<@IntRange(min = 1, max = 20) Integer> pieces) {
        assertThat(frames(bytes, pieces)).isEqualTo(frames(bytes, List.of(bytes.length)));
    }

    private static List<String> frames(byte[] stream, List<Integer> pieces) {
        FrameReader reader = new FrameReader();
        ByteBuf bytes = Unpooled.wrappedBuffer(stream);
        List<String> ends = new ArrayList<>();
        for (int at = 0, piece = 0; at < stream.length; piece++) {
            bytes.writerIndex(Math.min(stream.length, at + pieces.get(piece % pieces.size())));
            while (at < bytes.writerIndex()) {
                at = reader.advance(bytes, at);
                if (reader.betweenFrames()) {
                    ends.add(at + " " + reader.inData() + " " + reader.closeSeen());
                }
            }
        }
        return ends;
    }

    private static Authority authority(String host) {
        return Authority.of(new DefaultHttpHeaders().set("Host", host), ADDRESSES);
    }

    private static String redirected(String location) {
        HttpHeaders reply = new DefaultHttpHeaders().set("Location", location);
        HeaderRules.protecting(List.of())
                .response()
                .forClient(
                        reply,
                        new Decision.Relay(null, "/", "/app", true, authority(HOST), false, Permit.ALWAYS, null, null));
        return reply.get("Location");
    }

    private static Arbitrary<String> joined(int most, String... pieces) {
        return Arbitraries.of(pieces)
                .list()
                .ofMaxSize(most)
                .map(some -> String.join("", some).strip());
    }
}
