package dev.podbroker.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podbroker.identity.HeaderSignIn;
import dev.podbroker.identity.User;
import io.netty.handler.codec.http.DefaultHttpHeadersFactory;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.util.AsciiString;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** Builds the headers that an app sees: the client's, less every credential of ours or of a proxy in front, plus ours. */
final class RequestHeaders {
    private static final AsciiString FORWARDED_FOR = AsciiString.cached("X-Forwarded-For");
    private static final AsciiString FORWARDED_HOST = AsciiString.cached("X-Forwarded-Host");
    private static final AsciiString FORWARDED_PROTO = AsciiString.cached("X-Forwarded-Proto");
    private static final AsciiString FORWARDED_PREFIX = AsciiString.cached("X-Forwarded-Prefix");
    private static final AsciiString OWNER = AsciiString.cached("X-Broker-Owner");

    private static final Set<String> WITHHELD = Set.of(
            "forwarded",
            "forwarded-for",
            "x-forwarded",
            "x-real-ip",
            "x-client-ip",
            "x-cluster-client-ip",
            "x-envoy-external-address",
            "true-client-ip",
            "cf-connecting-ip",
            "fastly-client-ip",
            "proxy",
            "proxy-authorization",
            "http2-settings",
            "x-original-forwarded-for",
            "remote-user",
            "remote-groups",
            "remote-email",
            "remote-name",
            "x-serverless-authorization");
    private static final List<String> WITHHELD_PREFIXES = List.of(
            "x-forwarded-",
            "x-broker-",
            "x-auth-request-",
            "x-goog-iap-",
            "x-goog-authenticated-",
            "x-amzn-oidc-",
            "x-ms-token-",
            "x-ms-client-principal",
            "x-pomerium-",
            "x-authentik-",
            "cf-access-");
    /** The schemes that sign-in proxies use. An app's own, such as Jupyter's {@code token}, pass. */
    private static final Set<String> WITHHELD_SCHEMES = Set.of("bearer", "basic", "digest", "negotiate", "ntlm");

    private static final int SLOT_BITS = 10;
    private static final int LONGEST_KNOWN = 64;

    private enum Kind {
        PLAIN,
        WITHHELD,
        COOKIE,
        AUTHORIZATION
    }

    private record Known(AsciiString name, Kind kind) {}

    private final ProtectedCookies cookies;
    private final AtomicReferenceArray<@Nullable Known> known = new AtomicReferenceArray<>(1 << SLOT_BITS);

    RequestHeaders(ProtectedCookies cookies) {
        this.cookies = cookies;
    }

    HttpHeaders forApp(HttpHeaders sent, Decision.Relay relay, String client, boolean webSocket) {
        HopByHop.strip(sent);
        // What the client sent was validated as it was decoded, and the app's own headers when it was admitted.
        HttpHeaders headers =
                DefaultHttpHeadersFactory.headersFactory().withValidation(false).newHeaders();
        for (Iterator<Map.Entry<CharSequence, CharSequence>> all = sent.iteratorCharSequence(); all.hasNext(); ) {
            Map.Entry<CharSequence, CharSequence> header = all.next();
            CharSequence value = passing(header.getKey(), header.getValue(), relay.target());
            if (value != null) {
                headers.add(header.getKey(), value);
            }
        }
        if (relay.edits() != null) {
            relay.edits().editRequest(headers);
        }
        if (webSocket) {
            HopByHop.upgradeToWebSocket(headers);
        }
        headers.add(FORWARDED_FOR, client);
        headers.add(FORWARDED_HOST, relay.authority().header());
        headers.add(FORWARDED_PROTO, relay.authority().scheme());
        if (!relay.strippedPrefix().isEmpty()) {
            headers.add(FORWARDED_PREFIX, relay.strippedPrefix());
        }
        relay.target().headers().forEach(headers::set);
        User guest = relay.guest();
        if (guest != null) {
            headers.set(OWNER, headers.get(HeaderSignIn.EMAIL));
            headers.set(HeaderSignIn.EMAIL, new AsciiString(guest.address().getBytes(UTF_8), false));
        }
        return headers;
    }

    private @Nullable CharSequence passing(CharSequence name, CharSequence value, Target target) {
        return switch (kindOf(AsciiString.of(name))) {
            case PLAIN -> value;
            case WITHHELD -> null;
            case COOKIE -> cookies.withoutProtected(value.toString(), target.appCookie());
            case AUTHORIZATION -> {
                String scheme = value.toString().split("[ \t]", 2)[0].toLowerCase(Locale.ROOT);
                yield WITHHELD_SCHEMES.contains(scheme) ? null : value;
            }
        };
    }

    /** The same few names come with every request. */
    private Kind kindOf(AsciiString name) {
        int slot = (name.hashCode() * 0x9E3779B9) >>> (Integer.SIZE - SLOT_BITS);
        Known seen = known.get(slot);
        if (seen != null && seen.name().equals(name)) {
            return seen.kind();
        }
        Kind kind = classify(name);
        if (name.length() <= LONGEST_KNOWN) {
            known.set(slot, new Known(name, kind));
        }
        return kind;
    }

    private static Kind classify(AsciiString sentName) {
        // CGI and WSGI read an underscore as a hyphen.
        String name = sentName.toString().toLowerCase(Locale.ROOT).replace('_', '-');
        if (name.equals("cookie")) {
            return Kind.COOKIE;
        }
        if (name.equals("authorization")) {
            return Kind.AUTHORIZATION;
        }
        return WITHHELD.contains(name) || WITHHELD_PREFIXES.stream().anyMatch(name::startsWith)
                ? Kind.WITHHELD
                : Kind.PLAIN;
    }
}
