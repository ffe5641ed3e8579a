package dev.podbroker.identity;

import dev.podbroker.settings.Addresses;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** One of our cookies. All are host-only, and under HTTPS their prefix makes the browser hold them to that. */
public final class BrokerCookie {
    private static final String STEM = "podbroker-";
    private static final String HOST_PREFIX = "__Host-";

    private final String name;
    private final boolean secure;
    private final Duration lifetime;

    public BrokerCookie(String purpose, Duration lifetime, Addresses addresses) {
        this.secure = addresses.secure();
        this.name = (secure ? HOST_PREFIX : "") + STEM + purpose;
        this.lifetime = lifetime;
    }

    /** Whether a cookie, given from its name on, is one that pods may neither see nor set. */
    public static boolean isOurs(String cookie) {
        int start = cookie.regionMatches(true, 0, HOST_PREFIX, 0, HOST_PREFIX.length()) ? HOST_PREFIX.length() : 0;
        return cookie.regionMatches(true, start, STEM, 0, STEM.length());
    }

    /** The name of the cookie that goes with one app. It signs nobody in, but is withheld from the app like the others. */
    public static String nameForApp(String app) {
        return "broker_" + app;
    }

    public Duration lifetime() {
        return lifetime;
    }

    /** The value of a {@code Set-Cookie} header. */
    public String set(String value) {
        return header(value, lifetime);
    }

    /** The {@code Set-Cookie} value that removes it. */
    public String clear() {
        return header("", Duration.ZERO);
    }

    /** The first value under our name that {@code accept} takes. */
    public <T> Optional<T> read(HttpHeaders request, Function<String, Optional<T>> accept) {
        return values(request).stream()
                .flatMap(value -> accept.apply(value).stream())
                .findFirst();
    }

    /** The values under our name. Without HTTPS, a neighbouring host may have planted some. */
    List<String> values(HttpHeaders request) {
        List<String> values = new ArrayList<>(1);
        for (Iterator<String> lines = request.valueStringIterator(HttpHeaderNames.COOKIE); lines.hasNext(); ) {
            for (String pair : lines.next().split(";", -1)) {
                String cookie = pair.trim();
                if (cookie.startsWith(name) && cookie.startsWith("=", name.length())) {
                    values.add(cookie.substring(name.length() + 1));
                }
            }
        }
        return values;
    }

    private String header(String value, Duration maxAge) {
        return name + "=" + value + "; Max-Age=" + maxAge.toSeconds() + "; Path=/; HttpOnly; SameSite=Lax"
                + (secure ? "; Secure" : "");
    }
}
