package dev.podbroker.certs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.podbroker.settings.SettingsException;
import dev.podbroker.testing.TestCa;
import dev.podbroker.testing.TestCa.Issued;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.slf4j.LoggerFactory;

class CertificatesTest {
    private static final String HOST = "apps.example.com";

    @TempDir
    Path folder;

    static Stream<Arguments> faults() {
        Issued good = TestCa.issue(HOST);
        Issued expired = TestCa.issue(TestCa.keys("EC"), Instant.now().minusSeconds(60), HOST);
        Issued early = TestCa.issue(TestCa.keys("EC"), Instant.now().plus(Duration.ofDays(9)), HOST);
        Issued nameless = TestCa.issue();
        return Stream.of(
                Arguments.of("no well-formed certificate", "", good.key()),
                Arguments.of("no well-formed certificate", good.chain().substring(0, 200), good.key()),
                Arguments.of("no well-formed certificate", good.key(), good.chain()),
                Arguments.of(
                        "not an unencrypted private key",
                        good.chain(),
                        good.key().substring(0, 60)),
                Arguments.of("not that of the first certificate", good.chain(), expired.key()),
                Arguments.of("expired at", expired.chain(), expired.key()),
                Arguments.of("not valid before", early.chain(), early.key()),
                Arguments.of("no subjectAltName", nameless.chain(), nameless.key()),
                Arguments.of("larger than 1 MiB", good.chain().repeat(2000), good.key()));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("faults")
    void aBadCertificateStopsTheStartWithItsCause(String cause, String chain, String key) throws IOException {
        CertificateSource source = write(chain, key);

        assertThatThrownBy(() -> open(source))
                .isInstanceOf(SettingsException.class)
                .hasMessageContainingAll(folder.resolve("tls.crt").toString(), cause);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("faults")
    void aBadRenewalKeepsTheLastGoodOneAndIsLoggedOnce(String cause, String chain, String key) throws IOException {
        Issued first = TestCa.issue(HOST);
        Issued mended = TestCa.issue("mended.example.com");
        Certificates certificates = open(write(first.chain(), first.key()));
        certificates.close(); // Only the test renews.
        Object before = certificates.contextFor(HOST);
        var logger = (ch.qos.logback.classic.Logger) LoggerFactory.getLogger(Certificates.class);
        ListAppender<ILoggingEvent> log = new ListAppender<>();
        log.start();
        logger.addAppender(log);
        try {
            write(chain, key);
            certificates.renew();
            certificates.renew();
        } finally {
            logger.detachAppender(log);
        }

        assertThat(certificates.contextFor(HOST)).isSameAs(before);
        assertThat(log.list)
                .map(ILoggingEvent::getFormattedMessage)
                .singleElement()
                .asString()
                .contains(cause);
        write(mended.chain(), mended.key());
        certificates.renew();
        assertThat(certificates.covers("mended.example.com")).isTrue();
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("faults")
    void aBadCertificateAmongSeveralIsLeftOutUntilItIsMended(String cause, String chain, String key)
            throws IOException {
        Issued other = TestCa.issue("other.example.com");
        Issued mended = TestCa.issue(HOST);
        var good = new CertificateSource("the other", () -> new CertificateSource.Pem(other.chain(), other.key()));

        Certificates certificates = open(write(chain, key), good);
        certificates.close(); // Only the test renews.

        assertThat(certificates.expiries()).as(cause).containsOnlyKeys("the other");
        assertThat(certificates.contextFor(HOST)).isSameAs(certificates.contextFor("other.example.com"));
        write(mended.chain(), mended.key());
        certificates.renew();
        assertThat(certificates.covers(HOST)).isTrue();
    }

    @Test
    void aMissingFileOrEntryIsNamed() {
        assertThatThrownBy(() -> open(CertificateSource.ofFiles(folder.resolve("absent"), folder)))
                .hasMessageContaining("there is no file " + folder.resolve("absent"));
        assertThatThrownBy(() -> open(CertificateSource.ofSecret(
                        "broker.tls.secrets", "pod-broker-tls", name -> () -> Map.of("tls.crt", ""))))
                .hasMessage("TLS cannot use the Secret pod-broker-tls: it has no entry tls.key");
    }

    @Test
    void aSecretThatAnAppCouldProvideIsRefused() {
        assertThatThrownBy(() -> CertificateSource.ofSecret("broker.tls.secrets", "wildcard", name -> Map::of))
                .isInstanceOf(SettingsException.class)
                .hasMessageContaining("must begin with pod-broker-");
    }

    @Test
    void aKeyMayBeInPkcs1AndShareItsCertificatesFile() throws IOException {
        KeyPair keys = TestCa.keys("RSA");
        String both = TestCa.pem(keys.getPrivate())
                + TestCa.issue(keys, TestCa.tomorrow(), HOST).chain();
        assertThat(both).startsWith("-----BEGIN RSA PRIVATE KEY");

        try (Certificates certificates = open(write(both, both))) {
            assertThat(certificates.covers(HOST)).isTrue();
        }
    }

    @Test
    void aWildcardStandsForOneLabel() throws IOException {
        Issued wildcard = TestCa.issue("*.Example.com");
        try (Certificates certificates = open(write(wildcard.chain(), wildcard.key()))) {
            assertThat(Stream.of("A.example.COM", "example.com", "a.b.example.com", ".example.com", "aexample.com"))
                    .filteredOn(certificates::covers)
                    .containsExactly("A.example.COM");
        }
    }

    private CertificateSource write(String chain, String key) throws IOException {
        return CertificateSource.ofFiles(
                Files.writeString(folder.resolve("tls.crt"), chain), Files.writeString(folder.resolve("tls.key"), key));
    }

    private static Certificates open(CertificateSource... sources) {
        return Certificates.of(List.of(sources), () -> TlsProfile.INTERMEDIATE, Clock.systemUTC());
    }
}
