package dev.podbroker.identity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class PassesTest {
    private static final User USER = User.of("rené.b@example.com");
    private static final String OLD = "o".repeat(32);
    private static final String NEW = "n".repeat(32);

    private static final Passes.Pass PASS =
            new Passes.Pass(USER, Instant.ofEpochMilli(5), 7, Instant.ofEpochSecond(100));

    private final String pass = passes(OLD, 0).issue("scope", PASS, Duration.ofSeconds(60));

    @Test
    void aPassHoldsForItsScopeAndLifetime() {
        assertThat(passes(OLD, 59).verify("scope", pass)).contains(PASS);
        assertThat(passes(OLD, 60).verify("scope", pass)).isEmpty();
        assertThat(passes(OLD, 0).verify("other", pass)).isEmpty();
        assertThat(passes(OLD, 0).verify("scope" + pass.charAt(0), pass.substring(1)))
                .isEmpty();
    }

    @Test
    void noChangedOrShortenedPassHolds() {
        for (int at = 0; at < pass.length(); at++) {
            String changed = pass.substring(0, at) + (pass.charAt(at) == '9' ? '8' : '9') + pass.substring(at + 1);
            assertThat(passes(OLD, 0).verify("scope", changed)).isEmpty();
            assertThat(passes(OLD, 0).verify("scope", pass.substring(0, at))).isEmpty();
        }
    }

    @Test
    void rotationKeepsPassesUntilTheirKeyIsRemoved() {
        Passes rotated = passes(NEW + "\r\n\n" + OLD + "\n", 0);

        assertThat(rotated.verify("scope", pass)).contains(PASS);
        assertThat(passes(NEW, 0).verify("scope", pass)).isEmpty();
        assertThat(passes(NEW, 0).verify("scope", rotated.issue("scope", PASS, Duration.ofSeconds(1))))
                .contains(PASS);
    }

    @Test
    void aPassThatHasBeenSeenStillEndsWithItsLifetimeOrItsSignIn() {
        MovingClock clock = new MovingClock();
        Keys keys = keys(OLD);
        Passes passes = new Passes(() -> keys, clock);
        String outlasting = passes.issue("scope", PASS, Duration.ofHours(1));

        clock.second = 59;
        assertThat(passes.verify("scope", pass)).contains(PASS);
        assertThat(passes.verify("scope", outlasting)).contains(PASS);
        clock.second = 60;
        assertThat(passes.verify("scope", pass)).isEmpty();
        assertThat(passes.verify("scope", outlasting)).contains(PASS);
        clock.second = 100;
        assertThat(passes.verify("scope", outlasting)).isEmpty();
    }

    @Test
    void aPassThatHasBeenSeenStillEndsWithItsKey() {
        AtomicReference<Keys> keys = new AtomicReference<>(keys(OLD));
        Passes passes = new Passes(keys::get, new MovingClock());
        assertThat(passes.verify("scope", pass)).contains(PASS);

        keys.set(keys(NEW + "\n" + OLD));
        assertThat(passes.verify("scope", pass)).contains(PASS);
        keys.set(keys(NEW));
        assertThat(passes.verify("scope", pass)).isEmpty();
    }

    @Test
    void aPassThatHasBeenSeenVouchesForNoOtherSignatureOrScope() {
        Keys keys = keys(OLD);
        Passes passes = new Passes(() -> keys, new MovingClock());
        String seen = passes.issue("Aa", PASS, Duration.ofSeconds(60));
        assertThat(passes.verify("Aa", seen)).contains(PASS);

        assertThat("BB").hasSameHashCodeAs("Aa");
        assertThat(passes.verify("BB", seen)).isEmpty();
        assertThat(passes.verify("Aa", seen + "x")).isEmpty();
        assertThat(passes.verify("Aa", seen.substring(0, seen.lastIndexOf('.') + 1)))
                .isEmpty();
        assertThat(passes.verify("Aa", seen)).contains(PASS);
    }

    @Test
    void instanceSecretsSurviveRotationAndDifferByInstance() {
        assertThat(keys(OLD).instanceSecret("app-1", "nonce"))
                .isEqualTo(keys(NEW).instanceSecret("app-1", "nonce"))
                .isNotEqualTo(keys(OLD).instanceSecret("app-2", "nonce"))
                .isNotEqualTo(keys(OLD).instanceSecret("app-1", "other"))
                .isNotEqualTo(Keys.parse(Keys.generate()).instanceSecret("app-1", "nonce"));
    }

    @Test
    void missingAndShortKeysAreRefusedByName() {
        assertThatThrownBy(() -> keys(NEW + "\nshort")).hasMessageContaining("signing-keys");
        assertThatThrownBy(() -> Keys.parse(Map.of("signing-keys", NEW))).hasMessageContaining("instance-key");
    }

    private static Keys keys(String signing) {
        return Keys.parse(Map.of("signing-keys", signing, "instance-key", "i".repeat(32)));
    }

    private static Passes passes(String signing, long second) {
        return new Passes(() -> keys(signing), Clock.fixed(Instant.ofEpochSecond(second), ZoneOffset.UTC));
    }

    private static final class MovingClock extends Clock {
        long second;

        @Override
        public Instant instant() {
            return Instant.ofEpochSecond(second);
        }

        @Override
        public ZoneId getZone() {
            return ZoneOffset.UTC;
        }

        @Override
        public Clock withZone(ZoneId zone) {
            return this;
        }
    }
}
