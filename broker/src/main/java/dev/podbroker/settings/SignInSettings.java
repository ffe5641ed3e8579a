package dev.podbroker.settings;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * What holds for every way of signing in.
 *
 * @param lifetime of our cookies
 * @param groupsMaxAge how long groups count after the provider last named them
 * @param allowedDomains of users' addresses; empty for any
 * @param signOutUrl where a browser goes after signing out, such as the proxy's own sign-out
 * @param tokens whether users may make personal tokens; null for only under host routing
 */
public record SignInSettings(
        @DefaultValue("12h") Duration lifetime,
        @DefaultValue(USUAL_GROUPS_HOURS + "h") Duration groupsMaxAge,
        @DefaultValue List<String> allowedDomains,
        @Nullable String signOutUrl,
        @Nullable Boolean tokens,
        @DefaultValue("90d") Duration tokenMaxAge) {
    private static final int USUAL_GROUPS_HOURS = 24;
    public static final Duration USUAL_GROUPS_MAX_AGE = Duration.ofHours(USUAL_GROUPS_HOURS);

    public SignInSettings {
        Map.of("lifetime", lifetime, "groups-max-age", groupsMaxAge, "token-max-age", tokenMaxAge)
                .forEach((name, value) -> SettingsException.require(
                        value.toSeconds() >= 1 && value.toDays() <= 3650,
                        "broker.sign-in." + name + " must be a time between 1s and 3650d, such as 12h"));
        allowedDomains = allowedDomains.stream()
                .map(domain -> domain.strip().toLowerCase(Locale.ROOT))
                .toList();
        SettingsException.require(
                allowedDomains.stream().allMatch(Addresses::isHostName),
                "broker.sign-in.allowed-domains must be domains such as example.com, not " + allowedDomains);
        SettingsException.require(
                signOutUrl == null || signOutUrl.matches("(https?://|/)[!-~]*"),
                "broker.sign-in.sign-out-url must be an https:// address or a path, not " + signOutUrl);
    }

    /** A browser signs in again before its groups go stale, so that only tokens ever meet that. */
    public Duration cookieLifetime() {
        return Collections.min(List.of(lifetime, groupsMaxAge));
    }

    /** Under path routing, an app's scripts could make a token as their user. */
    public boolean allowsTokens(Routing routing) {
        return requireNonNullElse(tokens, routing == Routing.HOST);
    }
}
