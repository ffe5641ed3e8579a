package dev.podbroker.selkies.api;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Domains;
import dev.podbroker.session.SessionKey;
import dev.podbroker.settings.Addresses;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.Optional;

/** Says where {@code ?r=} may lead: to our own hosts and the app's, and nowhere else. */
final class Redirects {
    private final Addresses addresses;
    private final Domains domains;

    Redirects(Addresses addresses, Domains domains) {
        this.addresses = addresses;
        this.domains = domains;
    }

    String require(String target, App app, SessionKey key) {
        if (!Addresses.pathOrRoot(target).equals(target)
                && originOf(target).filter(origin -> isOurs(origin, app, key)).isEmpty()) {
            throw new ApiException(400, "r must be a path, or an address on a host of this broker or app");
        }
        return target;
    }

    private boolean isOurs(String origin, App app, SessionKey key) {
        String host = URI.create(origin).getHost();
        boolean served = addresses.isPublicAddress(host)
                || addresses.isAlias(host)
                || app.name().equals(domains.appOf(host));
        return (served && origin.equals(addresses.originOf(host)))
                || origin.equals(addresses.sessionOrigin(key.id()))
                || originOf(requireNonNullElse(app.spec().launchURL, "")).equals(Optional.of(origin));
    }

    /** Empty for whatever a browser might read differently than we do. */
    private static Optional<String> originOf(String url) {
        try {
            URI parsed = new URI(url);
            boolean plain =
                    url.chars().allMatch(c -> c < 0x7F) && parsed.getHost() != null && parsed.getRawUserInfo() == null;
            return plain && ("https".equals(parsed.getScheme()) || "http".equals(parsed.getScheme()))
                    ? Optional.of(parsed.getScheme() + "://"
                            + parsed.getRawAuthority().toLowerCase(Locale.ROOT))
                    : Optional.empty();
        } catch (URISyntaxException e) {
            return Optional.empty();
        }
    }
}
