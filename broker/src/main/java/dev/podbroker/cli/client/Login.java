package dev.podbroker.cli.client;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What it takes to call one broker.
 *
 * @param caFile the authorities to trust, in place of Java's
 */
record Login(Server server, String token, @Nullable Path caFile) {
    Login {
        if (!token.matches("[!-~]+")) {
            throw ClientException.usage(
                    token.isEmpty()
                            ? "No token was given."
                            : "That is no token: it has spaces or other odd characters.");
        }
    }

    @Override
    public String toString() {
        return "Login[" + server + "]";
    }
}
