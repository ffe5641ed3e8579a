package dev.podbroker.identity;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a request has shown about its sender, before that is held against their record.
 *
 * @param groups null if it does not say
 * @param issuedAt as of when it speaks. A record that was confirmed later knows better
 * @param endsAt when the streams that it opened must close; null if the proof's own expiry does not end them
 * @param epoch the user's last sign-out that it knows of, in milliseconds
 * @param tokenHash of a personal token
 */
public record Proof(
        Kind kind,
        User user,
        @Nullable Subject subject,
        @Nullable Set<String> groups,
        Instant issuedAt,
        @Nullable Instant endsAt,
        long epoch,
        @Nullable String tokenHash) {

    public enum Kind {
        /** One of our own cookies. */
        COOKIE,
        /** The word of a proxy in front. */
        PROXY,
        /** A provider's JWT, or the token of the sign-in link. */
        BEARER,
        /** A personal token. */
        TOKEN;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Records hold times in milliseconds, and the two are compared. */
    public Proof {
        issuedAt = issuedAt.truncatedTo(ChronoUnit.MILLIS);
    }

    public static Proof byProxy(User user, @Nullable Subject subject, @Nullable Set<String> groups, Instant at) {
        return new Proof(Kind.PROXY, user, subject, groups, at, null, 0, null);
    }

    public static Proof byBearer(User user, @Nullable Subject subject, @Nullable Set<String> groups, Instant at) {
        return new Proof(Kind.BEARER, user, subject, groups, at, null, 0, null);
    }

    /** Whether it stands for a browser, which signing out concerns. */
    public boolean ofBrowser() {
        return kind == Kind.COOKIE || kind == Kind.PROXY;
    }

    Proof inEpoch(long current) {
        return new Proof(kind, user, subject, groups, issuedAt, endsAt, current, tokenHash);
    }
}
