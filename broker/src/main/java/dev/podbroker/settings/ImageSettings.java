package dev.podbroker.settings;

import static dev.podbroker.settings.SettingsException.require;

import java.time.Duration;
import java.util.List;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * How the controller finds the tags that users may pick.
 *
 * @param plainHttp registries, as host or host:port, that are asked without TLS
 */
public record ImageSettings(
        @DefaultValue("auto") ListTags listTags,
        @DefaultValue("1m") Duration refresh,
        @DefaultValue List<String> plainHttp) {

    /** Whose registries are asked. An app's annotation overrides all but {@code NONE}. */
    public enum ListTags {
        NONE,
        /** Those that Selkies would have asked. */
        AUTO,
        ALL
    }

    public ImageSettings {
        require(refresh.toSeconds() >= 1, "broker.images.refresh must be at least 1s");
        require(
                plainHttp.stream().allMatch(host -> host.matches("[a-z0-9][-a-z0-9.]*(:[0-9]{1,5})?")),
                "broker.images.plain-http must list registries such as registry.lab:5000, not " + plainHttp);
    }
}
