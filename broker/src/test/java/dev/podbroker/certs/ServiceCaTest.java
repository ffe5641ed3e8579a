package dev.podbroker.certs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ServiceCaTest {
    private static final Duration VALIDITY = Duration.ofDays(800);
    private static final Duration LEAF = Duration.ofDays(90);
    private static final Set<String> HOSTS = Set.of("db.ours.svc", "db.ours.svc.cluster.local");

    private final Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
    private final ServiceCa ca = ServiceCa.create(now, VALIDITY);

    @Test
    void clientsAndServersAgreeUnlessOneHasMissedMoreThanThreeRotations() {
        List<ServiceCa> generations = Stream.iterate(
                        ca, each -> ServiceCa.read(each.rotate(now, VALIDITY).entries()))
                .limit(ServiceCa.MOST_EARLIER + 2)
                .toList();

        for (int server = 0; server < generations.size(); server++) {
            String chain = generations.get(server).issue(HOSTS, now, LEAF).get("tls.crt");
            for (int client = 0; client < generations.size(); client++) {
                assertThat(Handshakes.accepts(generations.get(client).bundle(), chain))
                        .as("a client of generation %d and a server of generation %d", client, server)
                        .isEqualTo(Math.abs(client - server) <= ServiceCa.MOST_EARLIER);
            }
        }
    }

    @Test
    void anAuthorityRotatesHalfwayOrSoonerIfTheSettingWasShortened() {
        assertThat(ca.rotatesAt(VALIDITY)).isEqualTo(now.plus(Duration.ofDays(400)));
        assertThat(ca.rotatesAt(VALIDITY.multipliedBy(5))).isEqualTo(now.plus(Duration.ofDays(400)));
        assertThat(ca.rotatesAt(Duration.ofDays(2))).isEqualTo(now.plus(Duration.ofDays(1)));
    }

    @Test
    void anExpiredAuthorityLeavesNoTraceInItsSuccessor() {
        ServiceCa next =
                ServiceCa.create(now.minus(VALIDITY.multipliedBy(2)), VALIDITY).rotate(now, VALIDITY);
        String chain = next.issue(HOSTS, now, LEAF).get("tls.crt");

        assertThat(Pems.certificates(next.bundle())).hasSize(1);
        assertThat(Pems.certificates(chain)).hasSize(1);
        assertThat(Handshakes.accepts(next.bundle(), chain)).isTrue();
    }

    @Test
    void aLeafIsRenewedAfterTwoThirdsOfItsLife() {
        assertThat(ca.renewalOf(ca.issue(HOSTS, now, LEAF), HOSTS, LEAF)).contains(now.plus(Duration.ofDays(60)));
    }

    @Test
    void aLeafEndsWithItsAuthorityAndIsThenNotIssuedOverAndOver() {
        Map<String, String> leaf = ca.issue(HOSTS, ca.expires().minusSeconds(1), LEAF);
        X509Certificate certificate = Pems.certificates(leaf.get("tls.crt")).get(0);

        assertThat(certificate.getNotAfter().toInstant()).isEqualTo(ca.expires());
        assertThat(ca.renewalOf(leaf, HOSTS, LEAF)).contains(Instant.MAX);
    }

    @Test
    void aLeafThatIsDamagedOrNotWhatIsWantedIsIssuedAgain() {
        Map<String, String> leaf = ca.issue(HOSTS, now, LEAF);
        String otherKey = ca.issue(HOSTS, now, LEAF).get("tls.key");

        assertThat(ca.renewalOf(leaf, Set.of("db.ours.svc"), LEAF)).isEmpty();
        assertThat(ca.rotate(now, VALIDITY).renewalOf(leaf, HOSTS, LEAF)).isEmpty();
        assertThat(ServiceCa.create(now, VALIDITY).renewalOf(leaf, HOSTS, LEAF)).isEmpty();
        assertThat(ca.renewalOf(Map.of(), HOSTS, LEAF)).isEmpty();
        assertThat(ca.renewalOf(Map.of("tls.crt", "torn", "tls.key", otherKey), HOSTS, LEAF))
                .isEmpty();
        assertThat(ca.renewalOf(Map.of("tls.crt", leaf.get("tls.crt"), "tls.key", otherKey), HOSTS, LEAF))
                .isEmpty();
    }

    @Test
    void aLeafCannotPassForAnAuthority() {
        assertThatThrownBy(() -> ServiceCa.read(ca.issue(HOSTS, now, LEAF)))
                .hasMessage("its certificate is not an authority's");
    }
}
