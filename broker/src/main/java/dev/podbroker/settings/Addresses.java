package dev.podbroker.settings;

import static java.util.Objects.requireNonNullElse;

import com.google.re2j.Pattern;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The public addresses of the launcher and of sessions. */
public final class Addresses {
    private static final Set<String> LOOPBACK_NAMES = Set.of("localhost", "127.0.0.1", "[::1]");

    private static final Pattern HOST_NAME =
            Pattern.compile("([a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?\\.)*[a-z]([-a-z0-9]{0,61}[a-z0-9])?");
    private static final int LONGEST_HOST_NAME = 253;

    private final String scheme;
    private final Set<String> aliases;
    private final String launcherHost;
    private final String portSuffix;
    private final @Nullable String sessionSuffix;

    /**
     * Sessions share the launcher's scheme and port.
     *
     * @param sessionDomain null under path routing */
    public Addresses(URI launcher, @Nullable String sessionDomain) {
        this(launcher, sessionDomain, List.of());
    }

    /** Takes further host names of the launcher. */
    public Addresses(URI launcher, @Nullable String sessionDomain, List<String> aliases) {
        this.aliases = Set.copyOf(aliases);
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
                settings.routing() == Routing.PATH ? null : settings.sessionDomain(),
                settings.aliases());
    }

    public Routing routing() {
        return sessionSuffix == null ? Routing.PATH : Routing.HOST;
    }

    public boolean secure() {
        return scheme.equals("https");
    }

    public String launcherOrigin() {
        return originOf(launcherHost);
    }

    /** Every public host name of ours shares the launcher's scheme and port. */
    public String originOf(String hostName) {
        return scheme + "://" + hostName + portSuffix;
    }

    /** The origin that serves a session: its own under host routing, else the launcher's. */
    public String sessionOrigin(String sessionId) {
        return sessionSuffix == null ? launcherOrigin() : originOf(sessionId + sessionSuffix);
    }

    /** Null under path routing. */
    public @Nullable String sessionHost(String sessionId) {
        return sessionSuffix == null ? null : sessionId + sessionSuffix;
    }

    /** Loopback names count too, so that a port-forward reaches the launcher. */
    public boolean isLauncher(String hostName) {
        return isPublicAddress(hostName) || aliases.contains(hostName) || LOOPBACK_NAMES.contains(hostName);
    }

    /** Whether this is the launcher's name in {@code --url}. */
    public boolean isPublicAddress(String hostName) {
        return hostName.equals(launcherHost);
    }

    public boolean isAlias(String hostName) {
        return aliases.contains(hostName) && !isPublicAddress(hostName) && !LOOPBACK_NAMES.contains(hostName);
    }

    /** Whether no app may have this name. */
    public boolean isReserved(String hostName) {
        return isLauncher(hostName) || (sessionSuffix != null && ("." + hostName).endsWith(sessionSuffix));
    }

    /** The label under the session domain, if that is what the host name is. */
    public @Nullable String sessionIdOf(String hostName) {
        if (sessionSuffix == null || !hostName.endsWith(sessionSuffix) || isLauncher(hostName)) {
            return null;
        }
        int labelEnd = hostName.length() - sessionSuffix.length();
        return labelEnd > 0 && hostName.indexOf('.') == labelEnd ? hostName.substring(0, labelEnd) : null;
    }

    /** The scheme by which a browser reaches one of our host names. */
    public String schemeOf(String hostName) {
        return !hostName.equals(launcherHost) && LOOPBACK_NAMES.contains(hostName) ? "http" : scheme;
    }

    /** Whether the text is a DNS name in lower case. An IP address is not. */
    public static boolean isHostName(String text) {
        return text.length() <= LONGEST_HOST_NAME && HOST_NAME.matches(text);
    }

    /** Whether nobody on the network can read or change what is fetched from this address. */
    public static boolean isPrivateChannel(URI address) {
        String host = address.getHost();
        return host != null
                && ("https".equals(address.getScheme())
                        || ("http".equals(address.getScheme()) && LOOPBACK_NAMES.contains(host)));
    }

    /** A return address that a browser gave us, if it can lead nowhere but to a path on the host that redirects. */
    public static String pathOrRoot(String target) {
        boolean path = target.startsWith("/") && target.chars().allMatch(c -> c > ' ' && c < 0x7F);
        return path && !target.startsWith("//") && !target.startsWith("/\\") ? target : "/";
    }
}
