package dev.podbroker.cluster;

import static dev.podbroker.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.settings.Routing;
import dev.podbroker.testing.TestCa;
import dev.podbroker.testing.TestCa.Issued;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** A gateway that takes its certificate from a Secret, under the rights of infra/rbac.yaml. */
class TlsSecretIT extends ClusterFixture {
    private static final String HOST = "apps.example.com";
    private static final String SECRET = "pod-broker-tls";

    @Test
    void aSecretIsServedFollowedAndNeverProvided() throws IOException {
        Issued first = TestCa.issue(HOST);
        Issued renewed = TestCa.issue(HOST);
        store(first.chain(), first.key());
        Broker gateway = gatewayWith(SECRET);
        try {
            int port = gateway.awaitReady().client().port();
            assertThat(TestCa.servedFor(port, HOST)).isEqualTo(first.certificate());

            store(renewed.chain(), first.key());
            eventually().until(() -> gateway.output().contains("the key is not that of the first certificate"));
            assertThat(TestCa.servedFor(port, HOST)).isEqualTo(first.certificate());

            store(renewed.chain(), renewed.key());
            eventually().until(() -> TestCa.servedFor(port, HOST), renewed.certificate()::equals);
        } finally {
            gateway.kill();
        }

        String app = addApp("", "provides: {secrets: [" + SECRET + "]}");
        assertThat(readiness(app).path("status").asString()).isEqualTo("False");
        assertThat(readiness(app).path("message").asString()).contains("provides");
    }

    @Test
    void aSecretThatTheGatewayMayNotReadStopsItsStartWithWhatToDo() {
        Broker gateway = gatewayWith("pod-broker-other");
        try {
            eventually()
                    .untilAsserted(
                            () -> assertThat(gateway.output())
                                    .contains(
                                            "TLS cannot use the Secret pod-broker-other: the gateway's Role must let it list and watch"));
        } finally {
            gateway.kill();
        }
    }

    private Broker gatewayWith(String secret) {
        return new Broker(
                installation,
                "gateway",
                Routing.PATH,
                "https://" + HOST,
                installation.cluster.apiUrl(),
                "--broker.tls.secrets=" + secret);
    }

    private void store(String chain, String key) {
        installation.applyCertificate(SECRET, chain, key);
    }
}
