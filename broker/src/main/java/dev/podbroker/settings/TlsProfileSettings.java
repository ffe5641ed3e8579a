package dev.podbroker.settings;

import static dev.podbroker.settings.SettingsException.require;

import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Where the TLS profile of every listener comes from. With no source, it is Intermediate.
 *
 * @param file YAML with {@code servingInfo} or {@code tlsSecurityProfile}
 * @param openshift whether to follow OpenShift's APIServer object
 * @param configMap one in the broker's namespace, with an entry like that file
 */
public record TlsProfileSettings(
        @Nullable String file,
        @DefaultValue("false") boolean openshift,
        @Nullable String configMap) {

    public TlsProfileSettings {
        file = file == null || file.isEmpty() ? null : file;
        configMap = configMap == null || configMap.isEmpty() ? null : configMap;
        require(
                configMap == null || ServiceCaSettings.isObjectName(configMap),
                "broker.tls.profile.config-map must be a ConfigMap's name, not " + configMap);
    }

    public boolean enabled() {
        return file != null || openshift || configMap != null;
    }
}
