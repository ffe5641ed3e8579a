package dev.podbroker.certs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podbroker.certs.TlsProfile.Version;
import dev.podbroker.settings.SettingsException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TlsProfileTest {
    @TempDir
    Path folder;

    @Test
    void everySuiteOfOldIsOneThatJavaKnowsOrHasRetired() throws GeneralSecurityException {
        List<String> supported =
                List.of(SSLContext.getDefault().getSupportedSSLParameters().getCipherSuites());

        assertThat(TlsProfile.OLD.cipherSuites())
                .hasSize(24)
                .contains(
                        "TLS_RSA_WITH_AES_128_CBC_SHA",
                        "TLS_RSA_WITH_AES_256_GCM_SHA384",
                        "TLS_RSA_WITH_3DES_EDE_CBC_SHA")
                .filteredOn(name -> !name.startsWith("TLS_RSA_"))
                .isSubsetOf(supported);
        assertThat(TlsProfile.INTERMEDIATE.cipherSuites()).hasSize(9);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            tlsSecurityProfile: {type: Old}                                                       | TLS10 | 24
            tlsSecurityProfile: {type: Modern, modern: {}}                                        | TLS13 | 3
            tlsSecurityProfile: {}                                                                | TLS12 | 9
            tlsSecurityProfile: {type: Custom}                                                    | TLS12 | 9
            tlsSecurityProfile: {type: Custom, custom: {minTLSVersion: VersionTLS11}}             | TLS11 | 9
            tlsSecurityProfile: {type: Custom, custom: {ciphers: [AES128-SHA, RC4-MD5]}}          | TLS12 | 4
            servingInfo: {minTLSVersion: VersionTLS13, bindAddress: ':8443'}                      | TLS13 | 9
            servingInfo: {cipherSuites: [TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256]}            | TLS12 | 4
            kind: GenericOperatorConfig                                                           | TLS12 | 9
            """)
    void bothFormsAreRead(String text, Version minVersion, int suites) {
        TlsProfile profile = ProfileReader.ofText(text);

        assertThat(profile.minVersion()).isEqualTo(minVersion);
        assertThat(profile.cipherSuites()).hasSize(suites).containsAll(TlsProfile.MODERN.cipherSuites());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                                                 | neither servingInfo nor
            just words                                                         | neither servingInfo nor
            servingInfo: [                                                     | not valid YAML
            servingInfo: Modern                                                | must be a mapping
            servingInfo: {minTLSVersion: 1.3}                                  | VersionTLS10 to VersionTLS13, not 1.3
            servingInfo: {minTLSVersion: [VersionTLS13]}                       | VersionTLS10 to VersionTLS13
            servingInfo: {minTlsVersion: VersionTLS13}                         | did you mean minTLSVersion?
            servingInfo: {ciphers: [AES128-SHA]}                               | did you mean cipherSuites?
            servingInfo: {cipherSuites: AES128-SHA}                            | must be a list of names
            servingInfo: {cipherSuites: [TLS_RSA_WITH_NULL_SHA]}               | none of the ciphers
            tlsSecurityProfile: {type: modern}                                 | must be Old, Intermediate, Modern or
            tlsSecurityProfile: Modern                                         | must be Old, Intermediate, Modern or
            {tlsSecurityProfile: {type: Old}, servingInfo: {}}                 | has both
            """)
    void aBadProfileIsRefusedWithItsCause(String text, String cause) {
        assertThatThrownBy(() -> ProfileReader.ofText(text))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void injectionMakesAnEntryWhereThereIsNoneAndMendsItsOwn() {
        Map<String, String> made = ProfileInjection.into(Map.of("notes", "a: [b"), TlsProfile.OLD);

        assertThat(made).containsOnlyKeys("notes", "tls-profile.yaml").containsEntry("notes", "a: [b");
        assertThat(ProfileReader.ofEntries(made)).contains(TlsProfile.OLD);
        assertThat(ProfileInjection.into(made, TlsProfile.OLD)).isEqualTo(made);
        assertThat(ProfileInjection.into(Map.of("notes", "a: [b", "tls-profile.yaml", "torn"), TlsProfile.OLD))
                .isEqualTo(made);
    }

    @Test
    void injectionFillsAnEntryThatHasAPlaceAndKeepsTheSpellingOfTheRest() {
        String given =
                "answer: \"yes\"\nmode: 0755\nservingInfo:\n  bindAddress: ':8443'\n  minTLSVersion: VersionTLS10\n";

        Map<String, String> filled = ProfileInjection.into(Map.of("app.yaml", given), TlsProfile.MODERN);

        assertThat(filled).containsOnlyKeys("app.yaml");
        assertThat(filled.get("app.yaml")).contains("answer: \"yes\"", "mode: 0755", "bindAddress: ':8443'");
        assertThat(ProfileReader.ofEntries(filled)).contains(TlsProfile.MODERN);
    }

    @Test
    void aFileThatWasNeverGoodAllowsOnlyTheStrictestAndOneThatGoesBadKeepsTheLastGood() throws IOException {
        Path file = Files.writeString(folder.resolve("profile.yaml"), "tlsSecurityProfile: {type: Olde}");
        CurrentProfile profile = new CurrentProfile(ProfileSource.ofFile(file));
        profile.close(); // Only the test refreshes.
        assertThat(profile.get()).isEqualTo(TlsProfile.MODERN);
        assertThat(profile.lastGood()).isEmpty();
        assertThat(profile.heard()).isCompleted();

        Files.writeString(file, "tlsSecurityProfile: {type: Old}");
        profile.refresh();
        Files.delete(file);
        profile.refresh();

        assertThat(profile.get()).isEqualTo(TlsProfile.OLD);
        assertThatThrownBy(() -> ProfileSource.ofFile(file))
                .isInstanceOf(SettingsException.class)
                .hasMessageContaining("there is no file " + file);
    }
}
