package dev.podbroker.provider;

import static dev.podbroker.testing.IdentityProvider.claims;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podbroker.identity.SignIn;
import dev.podbroker.testing.Client;
import dev.podbroker.testing.Client.Reply;
import dev.podbroker.testing.IdentityProvider;
import dev.podbroker.testing.LocalBroker;
import dev.podbroker.testing.Prerequisites;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** A broker with {@code --auth oidc} and its provider, for one test class. Each test has an address of its own. */
abstract class OidcFixture {
    static IdentityProvider provider;
    static LocalBroker broker;
    static Client nobody;
    private static int users;

    final String ada = "ada" + ++users + "@example.com";

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        int port = Prerequisites.freePort();
        List<String> settings = new ArrayList<>(IdentityProvider.settings(port));
        settings.addAll(List.of(
                "--broker.auth=oidc", "--broker.admin-group=platform", "--broker.sign-in.allowed-domains=Example.com"));
        broker = new LocalBroker(folder, settings.toArray(String[]::new));
        nobody = broker.client();

        // The broker has started with its provider down, and finds it once it is up.
        assertThat(nobody.get(SignIn.PATH).refusal()).isEqualTo("503 ProviderUnavailable");
        provider = new IdentityProvider(port);
        await().atMost(Duration.ofMinutes(1))
                .until(() -> nobody.get(SignIn.PATH).status() == 302);
    }

    @AfterAll
    static void stop() {
        broker.close();
        provider.close();
    }

    @AfterEach
    void restoreUserInfo() {
        provider.answerUserInfo(200, null);
    }

    static Reply signIn(String subject, Map<String, Object> claims) {
        Reply begun = nobody.get(SignIn.PATH);
        return withCookie(begun).visit(provider.submit(begun.header("Location"), subject, claims));
    }

    static Client withCookie(Reply reply) {
        return nobody.with("Cookie", reply.cookie());
    }

    static Client bearing(String token) {
        return nobody.with("Authorization", "Bearer " + token);
    }

    static List<String> groupsAfter(Reply signedIn) {
        return groupsOf(withCookie(signedIn));
    }

    static List<String> groupsOf(Client client) {
        Reply me = client.get("/api/v1/me");
        assertThat(me.status()).as("%s", me).isEqualTo(200);
        return me.json().path("groups").valueStream().map(JsonNode::asString).toList();
    }
}
