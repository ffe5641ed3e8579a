package dev.podbroker.settings;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The address of a STUN or TURN server, in the form of RFC 7064 and RFC 7065.
 *
 * @param host an IPv6 address keeps its brackets
 */
public record IceUrl(String scheme, String host, int port, boolean tcp) {
    private static final Pattern FORM = Pattern.compile(
            "(stun|turns?):([A-Za-z0-9][-.A-Za-z0-9]{0,252}|\\[[0-9A-Fa-f:]+])(?::(\\d{1,5}))?(?:\\?transport=(udp|tcp))?");
    private static final int PLAIN_PORT = 3478;
    private static final int TLS_PORT = 5349;

    /** Empty for anything that a browser would refuse. */
    static Optional<IceUrl> parse(String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            return Optional.empty();
        }
        boolean tls = parts.group(1).equals("turns");
        String transport = parts.group(4);
        int usualPort = tls ? TLS_PORT : PLAIN_PORT;
        int port = parts.group(3) == null ? usualPort : Integer.parseInt(parts.group(3));
        IceUrl url = new IceUrl(parts.group(1), parts.group(2), port, tls || "tcp".equals(transport));
        boolean sound = port >= 1
                && port <= 65535
                && (url.relays() || transport == null)
                && !(tls && "udp".equals(transport))
                && (url.range().isPresent() || !url.host().matches("\\[.*|[.0-9]+"));
        return sound ? Optional.of(url) : Optional.empty();
    }

    public boolean relays() {
        return !scheme.equals("stun");
    }

    /** The range that holds this host alone, unless it is given by name. */
    public Optional<String> range() {
        String range = host.startsWith("[") ? host.substring(1, host.length() - 1) + "/128" : host + "/32";
        return Optional.of(range).filter(Cidr::isRange);
    }

    /** With every default spelt out, as not all clients know them. */
    @Override
    public String toString() {
        return scheme + ":" + host + ":" + port + (relays() ? "?transport=" + (tcp ? "tcp" : "udp") : "");
    }
}
