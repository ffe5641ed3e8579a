package dev.podbroker.settings;

import static java.util.Objects.requireNonNullElse;

import java.net.URI;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The public addresses of the launcher and of sessions. */
public final class Addresses {
    private static final Set<String> LOOPBACK_NAMES = Set.of("localhost", "127.0.0.1", "[::1]");

    private final String scheme;
    private final String launcherHost;
    private final String portSuffix;
    private final @Nullable String sessionSuffix;

    /**
     * Sessions share the launcher's scheme and port.
     *
     * @param sessionDomain null under path routing */
    public Addresses(URI launcher, @Nullable String sessionDomain) {
        this.scheme = launcher.getScheme();
        this.launcherHost = launcher.getHost().toLowerCase(Locale.ROOT);
        boolean usualPort = launcher.getPort() == -1 || launcher.getPort() == (scheme.equals("https") ? 443 : 80);
        this.portSuffix = usualPort ? "" : ":" + launcher.getPort();
        this.sessionSuffix = sessionDomain == null ? null : "." + sessionDomain;
    }

    /**
     * The addresses that the settings give.
     *
     * @param port the port really listened on, which stands in for the public address when none is set */
    public static Addresses of(BrokerSettings settings, int port) {
        return new Addresses(
                requireNonNullElse(settings.url(), URI.create("http://localhost:" + port)),
                settings.routing() == Routing.PATH ? null : settings.sessionDomain());
    }

    public Routing routing() {
        return sessionSuffix == null ? Routing.PATH : Routing.HOST;
    }

    public boolean secure() {
        return scheme.equals("https");
    }

    public String launcherOrigin() {
        return scheme + "://" + launcherHost + portSuffix;
    }

    /** The origin that serves a session: its own under host routing, else the launcher's. */
    public String sessionOrigin(String sessionId) {
        return sessionSuffix == null ? launcherOrigin() : scheme + "://" + sessionId + sessionSuffix + portSuffix;
    }

    /** Loopback names count too, so that a port-forward reaches the launcher. */
    public boolean isLauncher(String hostName) {
        return hostName.equals(launcherHost) || LOOPBACK_NAMES.contains(hostName);
    }

    /** The label under the session domain, if that is what the host name is. */
    public @Nullable String sessionIdOf(String hostName) {
        if (sessionSuffix == null || !hostName.endsWith(sessionSuffix) || hostName.equals(launcherHost)) {
            return null;
        }
        int labelEnd = hostName.length() - sessionSuffix.length();
        return labelEnd > 0 && hostName.indexOf('.') == labelEnd ? hostName.substring(0, labelEnd) : null;
    }

    /** The scheme by which a browser reaches one of our host names. */
    public String schemeOf(String hostName) {
        return !hostName.equals(launcherHost) && LOOPBACK_NAMES.contains(hostName) ? "http" : scheme;
    }
}
