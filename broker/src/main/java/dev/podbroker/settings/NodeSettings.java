package dev.podbroker.settings;

import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * How nodes are readied for sessions.
 *
 * @param helperImage holds a statically linked {@code /bin/busybox}
 */
public record NodeSettings(
        @DefaultValue("tiers") PrePull prePull,
        @DefaultValue("busybox:1.37.0-musl") String helperImage) {

    /** Which nodes get apps' images ahead of the first session. */
    public enum PrePull {
        NONE,
        /** Those that are set aside for sessions by a tier's label. */
        TIERS,
        /** Every node that a session may run on. */
        ALL
    }

    public NodeSettings {
        if (!helperImage.matches("[A-Za-z0-9][-_.:/@A-Za-z0-9]*")) {
            throw new SettingsException("broker.nodes.helper-image must name an image, not '" + helperImage + "'");
        }
    }
}
