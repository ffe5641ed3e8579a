package dev.podbroker.gateway;

import dev.podbroker.identity.BrokerCookie;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The cookies that an app may neither see nor set: ours, and those of a proxy in front. */
final class ProtectedCookies {
    private static final List<String> WELL_KNOWN = List.of(
            "_oauth2_proxy",
            "GCP_IAAP_",
            "GCP_IAP_",
            "AWSELBAuthSessionCookie",
            "AWSALBAuthNonce",
            "CF_Authorization",
            "AppServiceAuthSession",
            "_pomerium",
            "authelia_session",
            "authentik_proxy");

    private final List<String> prefixes;

    /** Takes how the names of further cookies begin. */
    ProtectedCookies(List<String> others) {
        this.prefixes = Stream.concat(WELL_KNOWN.stream(), others.stream())
                .flatMap(name -> Stream.of(name, "__Host-" + name, "__Secure-" + name))
                .toList();
    }

    /** A Cookie header with only the app's own cookies, or null if it has none. */
    @Nullable
    String withoutProtected(String header, String appCookie) {
        StringJoiner kept = new StringJoiner("; ");
        for (String pair : header.split(";", -1)) {
            String cookie = pair.trim();
            if (!cookie.isEmpty() && !isProtected(cookie, appCookie)) {
                kept.add(cookie);
            }
        }
        return kept.length() == 0 ? null : kept.toString();
    }

    /** A Set-Cookie header that holds for the one host only, or nothing if it bears a protected name. */
    Optional<String> confine(String header, String appCookie) {
        String[] parts = header.split(";", -1);
        String cookie = parts[0].trim();
        // A browser sends a cookie that has no name as its bare value, which may then pose as a name.
        if (isProtected(cookie.startsWith("=") ? cookie.substring(1).trim() : cookie, appCookie)) {
            return Optional.empty();
        }
        return Optional.of(Stream.concat(
                        Stream.of(parts[0]),
                        Arrays.stream(parts)
                                .skip(1)
                                .filter(part -> !part.split("=", 2)[0].trim().equalsIgnoreCase("domain")))
                .collect(Collectors.joining(";")));
    }

    private boolean isProtected(String cookie, String appCookie) {
        if (BrokerCookie.isOurs(cookie)
                || (cookie.startsWith(appCookie) && cookie.startsWith("=", appCookie.length()))) {
            return true;
        }
        for (String prefix : prefixes) {
            if (cookie.regionMatches(true, 0, prefix, 0, prefix.length())) {
                return true;
            }
        }
        return false;
    }
}
