package dev.podbroker.identity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Map;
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
}
