package dev.podbroker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.testing.Prerequisites;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandsTest {
    private static final String DESKTOP =
            Prerequisites.checkout().resolve("apps/desktop/app.yaml").toString();

    @Test
    void theBundledAppsAreValidWithoutAWarning() {
        Printed run =
                Printed.by("validate", Prerequisites.checkout().resolve("apps").toString());

        assertThat(run.err()).isEmpty();
        assertThat(run.out()).contains("desktop: OK", "sketchpad: OK");
    }

    @Test
    void renderPrintsTheObjectsOfAUsersSession() {
        Printed run = Printed.by("render", DESKTOP, "--user", " Ada@Example.com", "--tier", "large");

        List<HasMetadata> objects = new KubernetesSerialization().unmarshal(run.out());
        assertThat(objects)
                .extracting(
                        object -> object.getKind() + " " + object.getMetadata().getName())
                .containsExactly(
                        "Namespace user-3ca93ad87e",
                        "NetworkPolicy pod-broker",
                        "NetworkPolicy pod-broker-egress-desktop",
                        "PersistentVolumeClaim home-desktop-3ca93ad87e",
                        "Pod desktop-3ca93ad87e");
        assertThat(run.out()).contains("4Gi").doesNotContain("ownerReferences", "finalizers");
    }

    @Test
    void renderKeepsATagThatLooksLikeANumberAndPrintsNothingForAFaultyApp(@TempDir Path folder) throws IOException {
        String app =
                "apiVersion: gcp.solutions/v1\nkind: BrokerAppConfig\nmetadata: {name: web}\nspec:\n  defaultRepo: web\n  defaultTag: 1.10\n  container: {port: 80}\n";
        Path file = folder.resolve("web.yml");

        assertThat(Printed.by("render", Files.writeString(file, app).toString()).out())
                .contains("web:1.10");
        Printed faulty = Printed.by(
                "render", Files.writeString(file, app.replace("port", "prot")).toString());
        assertThat(faulty).extracting(Printed::exit, Printed::out).containsExactly(1, "");
        assertThat(faulty.err()).contains("web.yml:7");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            serve                                           ; --auth has no default
            serve --auth header --routing host              ; needs --session-domain
            serve --auth header --url https://a.test/sub    ; with no path
            serve --auth header --session-domain *.a.test   ; --session-domain must be
            serve --auth header --broker.header.secret=short ; at least 16 characters
            serve --auth header --broker.sesion-domain=a    ; no setting named broker.sesion-domain
            serve --broker.auth=magic                       ; broker.auth
            serve --auth oidc                               ; needs broker.oidc.issuer
            serve --auth oidc --broker.oidc.issuer=http://id.test ; must be an https:// address
            serve --auth iap --broker.iap.audience=123      ; broker.iap.audience must be like
            serve --auth header --broker.aliases=https://a.test ; broker.aliases must be
            serve --auth header --broker.sign-in.lifetime=12 ; broker.sign-in.lifetime must be
            serve --auth header --broker.sign-in.allowed-domains=@a.test ; allowed-domains must be
            local --broker.bind=0.0.0.0                     ; loopback only
            local --prot 80                                 ; Unknown option: '--prot'
            """)
    void aBadSettingStopsTheStartWithItsCause(String arguments, String cause) {
        Printed run = Printed.by((Object[]) arguments.split(" ", -1));

        assertThat(run.err()).contains(cause).doesNotContain("\tat ");
        assertThat(run.exit()).isEqualTo(2);
    }

    @Test
    void aPortInUseIsNamed(@TempDir Path folder) throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Printed run = Printed.by(
                    "local",
                    "--port",
                    "" + taken.getLocalPort(),
                    "--apps",
                    folder.toString(),
                    "--data",
                    folder.resolve("data").toString());

            assertThat(run.err()).contains("port " + taken.getLocalPort() + " is in use");
        }
    }
}
