package dev.podbroker.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.io.ByteArrayResource;

/**
 * Those of an installation's settings that can be judged from outside it. They leave out whatever needs a secret, since
 * secrets are in the pods' environment, and ignore what they do not know.
 */
public record InstalledSettings(
        @Nullable URI url,
        @DefaultValue List<String> aliases,
        @Nullable Routing routing,
        @Nullable String sessionDomain,
        BrokerSettings.@Nullable Auth auth,
        @DefaultValue List<String> admin,
        @DefaultValue List<String> adminGroup,
        @DefaultValue("pod-broker-keys") String keysSecret,
        @DefaultValue EditorSettings editor,
        @DefaultValue OidcSettings oidc,
        @DefaultValue IapSettings iap,
        @DefaultValue TlsSettings tls,
        @DefaultValue RouteSettings routes,
        @DefaultValue ServiceCaSettings serviceCa,
        @DefaultValue MetricsSettings metrics) {

    public InstalledSettings {
        SettingsException.require(
                url == null
                        || (url.getHost() != null
                                && List.of("http", "https").contains(String.valueOf(url.getScheme()))),
                "--url must be like https://apps.example.com, not " + url);
        SettingsException.require(
                sessionDomain == null || Addresses.isHostName(sessionDomain),
                "--session-domain must be a lower-case domain with no scheme, port or *, not " + sessionDomain);
        sessionDomain = routing == Routing.PATH ? null : sessionDomain;
    }

    /**
     * Reads the text of an {@code application.yaml}.
     *
     * @param overrides properties by their full names, which outrank it
     * @throws SettingsException if the text or a value cannot be used
     */
    public static InstalledSettings read(String yaml, Map<String, String> overrides) {
        List<PropertySource<?>> sources = new ArrayList<>();
        try {
            sources.addAll(new YamlPropertySourceLoader().load("file", new ByteArrayResource(yaml.getBytes(UTF_8))));
        } catch (IOException | RuntimeException e) {
            throw new SettingsException("it is not well-formed YAML: " + e.getMessage());
        }
        sources.add(new MapPropertySource("flags", Map.copyOf(overrides)));
        Collections.reverse(sources);
        try {
            return new Binder(ConfigurationPropertySources.from(sources))
                    .bindOrCreate("broker", InstalledSettings.class);
        } catch (BindException e) {
            Throwable root = NestedExceptionUtils.getMostSpecificCause(e);
            throw root instanceof SettingsException settings
                    ? settings
                    : new SettingsException(e.getName() + " has a value that cannot be used: " + root.getMessage());
        }
    }
}
