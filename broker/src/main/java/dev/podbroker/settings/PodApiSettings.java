package dev.podbroker.settings;

import java.net.URI;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The port on which pods call the broker.
 *
 * @param port where gateways listen; 0 picks a free one
 * @param url how pods reach that
 */
public record PodApiSettings(
        @DefaultValue("0") int port, @Nullable URI url) {
    public static final int USUAL_PORT = 8081;
    public static final PodApiSettings DEFAULTS = new PodApiSettings(0, null);

    public PodApiSettings {
        if (port < 0 || port > 65535) {
            throw new SettingsException("broker.pods.api.port must be between 0 and 65535, not " + port);
        }
        if (url != null && !isOrigin(url)) {
            throw new SettingsException(
                    "broker.pods.api.url must be like http://10.96.0.20:" + USUAL_PORT + ", with no path, not " + url);
        }
    }

    /** The port of the gateways' pods, as a process that does not listen must take it to be. */
    public int podPort() {
        return port == 0 ? USUAL_PORT : port;
    }

    /** With no slash at its end. Unless it is set, that of a Service named pod-broker. */
    public String urlIn(String namespace) {
        return url == null
                ? "http://pod-broker." + namespace + ".svc:" + podPort()
                : url.getScheme() + "://" + url.getRawAuthority();
    }

    static boolean isOrigin(URI url) {
        return "http".equals(url.getScheme())
                && url.getHost() != null
                && url.getRawUserInfo() == null
                && url.getRawQuery() == null
                && (url.getRawPath().isEmpty() || url.getRawPath().equals("/"));
    }
}
