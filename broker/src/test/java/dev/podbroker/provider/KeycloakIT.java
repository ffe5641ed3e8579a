package dev.podbroker.provider;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.Page;
import dev.podbroker.testing.Browsers;
import dev.podbroker.testing.Client;
import dev.podbroker.testing.LocalBroker;
import dev.podbroker.testing.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.util.FileSystemUtils;

/** A real Keycloak, set up as docs/sign-in.md says. It takes a minute or two, so it runs only when it is asked for. */
@EnabledIfEnvironmentVariable(named = "KEYCLOAK_HOME", matches = ".+")
class KeycloakIT {
    private static final String REALM = """
            {"realm": "company", "enabled": true, "groups": [{"name": "science"}],
             "clients": [{
               "clientId": "pod-broker", "secret": "the client's secret", "redirectUris": ["%s/_broker/callback"],
               "directAccessGrantsEnabled": true, "attributes": {"pkce.code.challenge.method": "S256"},
               "protocolMappers": [
                 {"name": "groups", "protocol": "openid-connect", "protocolMapper": "oidc-group-membership-mapper",
                  "config": {"claim.name": "groups", "full.path": "false", "id.token.claim": "true",
                             "access.token.claim": "true", "userinfo.token.claim": "true"}},
                 {"name": "audience", "protocol": "openid-connect", "protocolMapper": "oidc-audience-mapper",
                  "config": {"included.client.audience": "pod-broker", "access.token.claim": "true"}}]}],
             "users": [
               {"username": "ada", "enabled": true, "email": "ada@example.com", "emailVerified": true,
                "firstName": "A", "lastName": "A", "groups": ["science"], "credentials": [{"type": "password", "value": "pw"}]},
               {"username": "eve", "enabled": true, "email": "eve@example.com", "emailVerified": false,
                "firstName": "E", "lastName": "E", "credentials": [{"type": "password", "value": "pw"}]}]}
            """;

    @Test
    void aBrowserSignsInAndOutAndAnAccessTokenOpensTheApi(@TempDir Path folder) throws Exception {
        int port = Prerequisites.freePort();
        try (LocalBroker broker = new LocalBroker(
                        folder,
                        "--broker.auth=oidc",
                        "--broker.oidc.issuer=http://localhost:" + port + "/realms/company",
                        "--broker.oidc.client-id=pod-broker",
                        "--broker.oidc.client-secret=the client's secret");
                AutoCloseable ignored = startKeycloak(folder, port, broker.url());
                BrowserContext browser = Browsers.open()) {
            Page page = browser.newPage();
            signIn(page, broker.url() + "/_broker/account", "ada");
            assertThat(page.locator("#groups").textContent()).contains("science");

            page.getByLabel("Sign out").click();
            page.locator("#kc-logout").click();
            page.getByText("You are logged out").first().waitFor();
            signIn(page, broker.url(), "eve");
            page.locator("[data-reason=UnverifiedAddress]").waitFor();

            String token = new Client(port)
                    .at("http://localhost:" + port)
                    .with("Content-Type", "application/x-www-form-urlencoded")
                    .send(
                            "POST",
                            "/realms/company/protocol/openid-connect/token",
                            "grant_type=password&username=ada&password=pw&client_id=pod-broker&client_secret=the+client's+secret")
                    .field("access_token");
            assertThat(broker.client()
                            .with("Authorization", "Bearer " + token)
                            .get("/api/v1/me")
                            .body())
                    .contains("ada@example.com", "science");
        }
    }

    private static void signIn(Page page, String url, String user) {
        page.navigate(url);
        page.locator("#username").fill(user);
        page.locator("#password").fill("pw");
        page.locator("#kc-login").click();
    }

    /** Runs a copy, since Keycloak writes into its own folder. */
    private static AutoCloseable startKeycloak(Path folder, int port, String brokerUrl) throws IOException {
        Path home = folder.resolve("keycloak");
        FileSystemUtils.copyRecursively(Path.of(System.getenv("KEYCLOAK_HOME")), home);
        Files.writeString(
                Files.createDirectories(home.resolve("data/import")).resolve("company-realm.json"),
                REALM.formatted(brokerUrl));
        Path log = folder.resolve("keycloak.log");
        Process process = new ProcessBuilder(
                        "sh",
                        home.resolve("bin/kc.sh").toString(),
                        "start-dev",
                        "--import-realm",
                        "--http-host=127.0.0.1",
                        "--http-port=" + port)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        AutoCloseable stop = () -> {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly().waitFor();
        };
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
        await().atMost(Duration.ofMinutes(5))
                .failFast(() ->
                        assertThat(process.isAlive()).as(Files.readString(log)).isTrue())
                .ignoreExceptions()
                .until(() -> new Client(port).get("/realms/company").status() == 200);
        return stop;
    }
}
