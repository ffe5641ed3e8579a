package dev.podbroker.settings;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The TURN server that relays sessions' WebRTC traffic.
 *
 * @param urls none turns the feature off
 * @param secret shared with the server, which checks credentials by it
 * @param ranges where pods find the servers that {@code urls} gives by name
 */
public record TurnSettings(
        @DefaultValue List<String> urls,
        @Nullable String secret,
        @DefaultValue("8h") Duration lifetime,
        @DefaultValue List<String> ranges) {

    public static final TurnSettings OFF = new TurnSettings(List.of(), null, Duration.ofHours(8), List.of());

    /** Anyone with one credential can try secrets offline. */
    private static final int SHORTEST_SECRET = 16;

    private static final int SHORTEST_SECONDS = 10;
    private static final int LONGEST_DAYS = 7;

    public TurnSettings {
        List<IceUrl> servers = parse(urls);
        if (!servers.isEmpty() && servers.stream().noneMatch(IceUrl::relays)) {
            throw new SettingsException("broker.turn.urls needs a turn: or turns: address");
        }
        if (servers.isEmpty() && secret != null && !secret.isEmpty()) {
            throw new SettingsException("broker.turn.secret is set, so broker.turn.urls must name the server");
        }
        // A Secret made from a file often ends in a line break, which the server's configuration cannot hold.
        secret = secret == null || servers.isEmpty() ? null : secret.strip();
        if (!servers.isEmpty() && (secret == null || secret.length() < SHORTEST_SECRET)) {
            throw new SettingsException("broker.turn.secret must be the TURN server's shared secret, of at least "
                    + SHORTEST_SECRET + " characters");
        }
        if (lifetime.toSeconds() < SHORTEST_SECONDS || lifetime.compareTo(Duration.ofDays(LONGEST_DAYS)) > 0) {
            throw new SettingsException("broker.turn.lifetime must have a unit, and be between " + SHORTEST_SECONDS
                    + "s and " + LONGEST_DAYS + "d");
        }
        if (!ranges.stream().allMatch(Cidr::isRange)) {
            throw new SettingsException("broker.turn.ranges must be ranges such as 10.0.0.7/32, not " + ranges);
        }
    }

    public boolean enabled() {
        return !urls.isEmpty();
    }

    public List<IceUrl> servers() {
        return parse(urls);
    }

    /** Whether the text holds the shared secret, and so must reach no app. */
    public boolean isRevealedBy(String text) {
        return secret != null && text.contains(secret);
    }

    @Override
    public String toString() {
        return "TurnSettings" + urls;
    }

    private static List<IceUrl> parse(List<String> urls) {
        return urls.stream()
                .map(url -> IceUrl.parse(url)
                        .orElseThrow(() -> new SettingsException("broker.turn.urls must be like"
                                + " turn:turn.example.com:3478?transport=udp or turns:turn.example.com:443, not "
                                + url)))
                .toList();
    }
}
