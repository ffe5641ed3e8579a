package dev.podbroker.server;

import dev.podbroker.selkies.SelkiesSettings;
import dev.podbroker.settings.Addresses;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.PropertySource;

/** The settings of Selkies, which its API and its bundles both need. */
@Configuration(proxyBeanMethods = false)
class SelkiesApiConfiguration {

    /** Read by their exact names, since Spring's binder would fold their case. */
    @Bean
    SelkiesSettings selkiesSettings(ConfigurableEnvironment environment, Addresses addresses) {
        Map<String, String> variables = new HashMap<>();
        for (PropertySource<?> source : environment.getPropertySources()) {
            if (source instanceof EnumerablePropertySource<?> listed) {
                for (String name : listed.getPropertyNames()) {
                    variables.putIfAbsent(name, String.valueOf(listed.getProperty(name)));
                }
            }
        }
        return SelkiesSettings.from(variables)
                .withDefaults(URI.create(addresses.launcherOrigin()).getRawAuthority());
    }
}
