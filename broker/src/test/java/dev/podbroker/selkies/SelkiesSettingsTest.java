package dev.podbroker.selkies;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podbroker.settings.SettingsException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelkiesSettingsTest {

    @Test
    void everyPrefixedVariableBecomesAParamWithItsCaseKeptAndNothingElseDoes() {
        SelkiesSettings settings = SelkiesSettings.from(Map.of(
                        "POD_BROKER_PARAM_myOwn", "x",
                        "POD_BROKER_PARAM_ProjectID", "demo",
                        "POD_BROKER_PARAM_AddEgressCIDRs", "10.0.0.0/8, fd00::/8,",
                        "OAUTH_CLIENT_ID", "client",
                        "COOKIE_SECRET", "hush"))
                .withDefaults("apps.example.com");

        assertThat(settings.params()).containsOnlyKeys("myOwn", "ProjectID", "AddEgressCIDRs", "Domain", "AuthHeader");
        assertThat(settings.egressRanges()).containsExactly("10.0.0.0/8", "fd00::/8");
        assertThat(settings.projectId()).isEqualTo("demo");
        assertThat(settings.clientId()).isEqualTo("client");
        assertThat(settings.logoutUrl()).isEqualTo("https://apps.example.com/_gcp_iap/clear_login_cookie");
        assertThat(settings.repositoryPattern()).isEmpty();
        assertThat(settings.toString()).doesNotContain("hush");
    }

    @ParameterizedTest
    @CsvSource({
        "AuthorizedUserRepoPattern, (",
        "MetadataFilterPattern, *",
        "AddEgressCIDRs, 10.0.0.1",
        "AddEgressCIDRs, 10.0.0.0/33",
        "AddEgressSRVRecords, example.com"
    })
    void aValueThatCannotBeUsedIsRefusedByName(String name, String value) {
        assertThatThrownBy(() -> SelkiesSettings.from(Map.of("POD_BROKER_PARAM_" + name, value)))
                .isInstanceOf(SettingsException.class)
                .hasMessageStartingWith("POD_BROKER_PARAM_" + name);
    }
}
