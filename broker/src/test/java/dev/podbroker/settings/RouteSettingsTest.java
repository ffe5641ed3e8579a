package dev.podbroker.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;

class RouteSettingsTest {
    @Test
    void eachKindIsOffUntilItHasAName() {
        assertThat(bind(Map.of("routes.gateway.name", "", "routes.request-timeout", "")))
                .returns(false, RouteSettings::keepsRoutes)
                .returns(false, RouteSettings::keepsCertificates);
        assertThat(bind(Map.of("routes.gateway.name", "edge")))
                .returns(true, RouteSettings::keepsRoutes)
                .returns(false, RouteSettings::keepsCertificates)
                .returns("pod-broker", RouteSettings::service)
                .returns(80, RouteSettings::servicePort);
    }

    @ParameterizedTest
    @CsvSource({
        "gateway.name, Edge/Gateway", "gateway.namespace, gateways", "issuer.kind, clusterissuer",
        "service, ''", "service-port, 0", "request-timeout, 1 day"
    })
    void aMistakeNamesItsSetting(String setting, String value) {
        assertThatThrownBy(() -> bind(Map.of("routes." + setting, value)))
                .rootCause()
                .isInstanceOf(SettingsException.class)
                .hasMessageContaining("broker.routes." + setting);
    }

    private static RouteSettings bind(Map<String, String> properties) {
        return new Binder(new MapConfigurationPropertySource(properties)).bindOrCreate("routes", RouteSettings.class);
    }
}
