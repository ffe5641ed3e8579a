package dev.podbroker.settings;

import java.net.URI;
import org.jspecify.annotations.Nullable;

/**
 * How gateways call controllers that run in other processes.
 *
 * @param port where a controller listens; null for nowhere
 * @param url how a gateway without a controller of its own reaches that
 */
public record ChannelSettings(
        @Nullable Integer port, @Nullable URI url) {
    public ChannelSettings {
        if (port != null && (port < 1 || port > 65535)) {
            throw new SettingsException("broker.channel.port must be between 1 and 65535, not " + port);
        }
        if (url != null && !PodApiSettings.isOrigin(url)) {
            throw new SettingsException(
                    "broker.channel.url must be like http://pod-broker-controller:8082, with no path, not " + url);
        }
    }
}
