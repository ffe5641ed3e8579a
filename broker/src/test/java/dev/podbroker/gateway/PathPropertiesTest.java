package dev.podbroker.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Seeded random request targets, through the whole front door. */
class PathPropertiesTest {
    private static final List<String> PIECES = List.of(
            "/",
            "/",
            "app",
            "/app",
            "other",
            "/other/",
            "..",
            "/../",
            "%2e%2e",
            "%2F",
            "%zz",
            "%00",
            "?",
            "&",
            "#",
            ";",
            "\\",
            "_broker/",
            "api/v1/",
            "@evil.test",
            "\303\251",
            "\377",
            "+");

    @RegisterExtension
    static final Rig rig = Rig.byPath();

    @Test
    void whateverFollowsThePrefixReachesTheCallersAppByteForByte() throws IOException {
        rig.broker().putApp("other", Rig.APP);
        Scripted session = rig.run();
        rig.run("other", session.key().user().address());
        Scripted.Call call = session.call("GET", "/");
        call.app().answer("");
        call.client().read();

        for (String target : targets(1)) {
            call.client().send(session.request("GET", target));
            assertThat(call.app().read().startLine()).isEqualTo("GET " + target + " HTTP/1.1");
            call.app().answer("");
            assertThat(call.client().read().status()).isEqualTo(200);
        }
    }

    @Test
    void noTargetBreaksTheBrokerOrRedirectsToAnotherHost() throws IOException {
        String user = "X-Forwarded-Email: " + rig.newUser();
        Wire client = rig.connect();
        for (String target : targets(2)) {
            client.send(Rig.request("GET", rig.launcher() + target, user));
            Message reply = client.read();
            assertThat(reply.status()).as(target).isIn(200, 302, 400, 404, 503);
            assertThat(reply.headers("Location"))
                    .as(target)
                    .allMatch(to -> to.startsWith("/app/") || to.startsWith("/other/"));
        }
    }

    private static List<String> targets(long seed) {
        Random random = new Random(seed);
        return Stream.generate(() -> random.ints(1 + random.nextInt(6), 0, PIECES.size())
                        .mapToObj(PIECES::get)
                        .collect(Collectors.joining("", "/", "")))
                .limit(400)
                .toList();
    }
}
