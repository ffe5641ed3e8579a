package dev.podbroker.cli.client;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.Optional;

/** A broker's address, in the one spelling under which its login is kept. */
record Server(String origin) {
    private static final int HIGHEST_PORT = 65535;

    /** Any address on the launcher's host will do. The error does not quote the text, which may hold a token. */
    static Server of(String text) {
        URI address = webAddress(text)
                .orElseThrow(() -> ClientException.usage(
                        "A broker's address is like https://apps.example.com, with its scheme and no user name."));
        String scheme = address.getScheme().toLowerCase(Locale.ROOT);
        boolean usualPort = address.getPort() == -1 || address.getPort() == (scheme.equals("https") ? 443 : 80);
        return new Server(scheme + "://" + address.getHost().toLowerCase(Locale.ROOT)
                + (usualPort ? "" : ":" + address.getPort()));
    }

    /** Empty unless the text is an {@code http} or {@code https} URL. */
    static Optional<URI> webAddress(String text) {
        try {
            return Optional.of(new URI(text))
                    .filter(url ->
                            "https".equalsIgnoreCase(url.getScheme()) || "http".equalsIgnoreCase(url.getScheme()))
                    .filter(url ->
                            url.getHost() != null && url.getRawUserInfo() == null && url.getPort() <= HIGHEST_PORT);
        } catch (URISyntaxException e) {
            return Optional.empty();
        }
    }

    /** Whether a token sent there would cross a network in the clear. */
    boolean exposesTokens() {
        return !origin.matches("https:.*|http://(localhost|127(\\.\\d{1,3}){3}|\\[::1])(:\\d+)?");
    }

    @Override
    public String toString() {
        return origin;
    }
}
