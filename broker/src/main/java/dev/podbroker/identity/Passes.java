package dev.podbroker.identity;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Signed statements, for cookies and links. Each is good for one scope, which is signed but not carried, so one made for
 * one purpose or host is worthless at another.
 */
public final class Passes {
    private static final Base64.Encoder ENCODER = Base64.getUrlEncoder().withoutPadding();

    /** Slots for passes that have been read. One that loses its slot to another is read again when it next comes. */
    private static final int REMEMBERED = 16 * 1024;

    private final KeySource keys;
    private final Clock clock;
    private final AtomicReferenceArray<@Nullable Genuine> remembered = new AtomicReferenceArray<>(REMEMBERED);

    /**
     * That a browser is signed in.
     *
     * @param confirmedAt of the user's record when the pass was made, by which another replica sees that it lags
     * @param epoch the user's last sign-out before that
     */
    public record Pass(User user, Instant confirmedAt, long epoch, Instant endsAt) {}

    /** What cannot change about a pass once its signature has been checked. */
    private record Genuine(String scope, String issued, Hmac key, long usableUntil, Pass pass) {}

    public Passes(KeySource keys, Clock clock) {
        this.keys = keys;
        this.clock = clock;
    }

    /** Signs any text for a while. It is not hidden. */
    public String seal(String scope, String text, Duration lifetime) {
        String claim = ENCODER.encodeToString(text.getBytes(UTF_8)) + "."
                + clock.instant().plus(lifetime).getEpochSecond();
        return claim + "." + signature(keys.keys().signing().get(0), scope, claim);
    }

    public Optional<String> open(String scope, String sealed) {
        return signerOf(scope, sealed) != null && clock.instant().getEpochSecond() < endOf(sealed)
                ? Optional.of(textOf(sealed))
                : Optional.empty();
    }

    /** A pass for a sign-in that begins now. */
    public Pass begin(Account account, Duration lifetime) {
        return new Pass(
                account.user(),
                requireNonNullElse(account.confirmedAt(), Instant.EPOCH),
                account.epoch(),
                clock.instant().plus(lifetime));
    }

    /** The text can be used for {@code lifetime}, and never beyond the end of the pass. */
    public String issue(String scope, Pass pass, Duration lifetime) {
        String text = pass.confirmedAt().toEpochMilli() + " " + pass.epoch() + " "
                + pass.endsAt().getEpochSecond() + " " + pass.user().address();
        return seal("pass " + scope, text, lifetime);
    }

    /** Every request brings one, so it is read once. Its times and its key are looked at each time. */
    public Optional<Pass> verify(String scope, String issued) {
        int slot = slotOf(scope, issued);
        Genuine known = remembered.get(slot);
        if (known == null
                || !known.scope().equals(scope)
                || !Secrets.match(known.issued(), issued)
                || !keys.keys().signing().contains(known.key())) {
            known = read(scope, issued);
            if (known == null) {
                return Optional.empty();
            }
            remembered.set(slot, known);
        }
        return clock.instant().getEpochSecond() < known.usableUntil() ? Optional.of(known.pass()) : Optional.empty();
    }

    /** The signature has no part in it, so that the time a look-up takes says nothing about the right one. */
    private static int slotOf(String scope, String issued) {
        int hash = scope.hashCode() * 31
                + issued.substring(0, issued.lastIndexOf('.') + 1).hashCode();
        return (hash ^ (hash >>> 16)) & (REMEMBERED - 1);
    }

    private @Nullable Genuine read(String scope, String issued) {
        Hmac key = signerOf("pass " + scope, issued);
        if (key == null) {
            return null;
        }
        String[] parts = textOf(issued).split(" ", 4);
        User user = User.parse(parts[3]).orElse(null);
        if (user == null) {
            return null;
        }
        long endsAt = Long.parseLong(parts[2]);
        Pass pass = new Pass(
                user,
                Instant.ofEpochMilli(Long.parseLong(parts[0])),
                Long.parseLong(parts[1]),
                Instant.ofEpochSecond(endsAt));
        return new Genuine(scope, issued, key, Math.min(endsAt, endOf(issued)), pass);
    }

    private @Nullable Hmac signerOf(String scope, String sealed) {
        int claimEnd = sealed.lastIndexOf('.');
        if (sealed.indexOf('.') == claimEnd) {
            return null;
        }
        for (Hmac key : keys.keys().signing()) {
            if (Secrets.match(signature(key, scope, sealed.substring(0, claimEnd)), sealed.substring(claimEnd + 1))) {
                return key;
            }
        }
        return null;
    }

    private static String textOf(String sealed) {
        return new String(Base64.getUrlDecoder().decode(sealed.substring(0, sealed.indexOf('.'))), UTF_8);
    }

    /** The second from which it can no longer be used. */
    private static long endOf(String sealed) {
        return Long.parseLong(sealed, sealed.indexOf('.') + 1, sealed.lastIndexOf('.'), 10);
    }

    private static String signature(Hmac key, String scope, String claim) {
        return ENCODER.encodeToString(key.of(scope.length() + ":" + scope + claim));
    }
}
