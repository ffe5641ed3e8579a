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
        SettingsException.requirePort("broker.channel.port", port);
        if (url != null && !PodApiSettings.isOrigin(url)) {
            throw new SettingsException(
                    "broker.channel.url must be like http://pod-broker-controller:8082, with no path, not " + url);
        }
    }
}
