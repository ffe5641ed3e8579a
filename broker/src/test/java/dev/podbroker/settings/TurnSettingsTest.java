package dev.podbroker.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TurnSettingsTest {
    private static final String SECRET = "a secret of some length";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "t.example.com:3478",
                "turn://t.example.com",
                "turn:ada@t.example.com",
                "turn:t.example.com:0",
                "turn:t.example.com:65536",
                "turn:t.example.com?transport=sctp",
                "turns:t.example.com?transport=udp",
                "stun:t.example.com?transport=udp",
                "turn:2001:db8::1",
                "turn:[:::]",
                "turn:192.0.2.256"
            })
    void anAddressThatABrowserWouldRefuseStopsTheStart(String url) {
        assertThatThrownBy(() -> new TurnSettings(List.of(url), SECRET, Duration.ofHours(1), List.of()))
                .isInstanceOf(SettingsException.class)
                .hasMessageStartingWith("broker.turn.urls")
                .hasMessageEndingWith("not " + url);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            stun:t.example.com, a secret of some length, PT1H,   ,         needs a turn:
                              , a secret of some length, PT1H,   ,         must name the server
            turn:t.example.com,                        , PT1H,   ,         broker.turn.secret
            turn:t.example.com, s3cret,                  PT1H,   ,         at least 16
            turn:t.example.com, a secret of some length, PT3.6S, ,         must have a unit
            turn:t.example.com, a secret of some length, P8D,    ,         broker.turn.lifetime
            turn:t.example.com, a secret of some length, PT1H,   10.0.0.1, broker.turn.ranges
            """)
    void halfASetUpStopsTheStartWithItsCause(String url, String secret, Duration lifetime, String range, String cause) {
        assertThatThrownBy(() -> new TurnSettings(
                        Stream.ofNullable(url).toList(),
                        secret,
                        lifetime,
                        Stream.ofNullable(range).toList()))
                .isInstanceOf(SettingsException.class)
                .hasMessageContaining(cause)
                .hasMessageNotContaining(SECRET);
    }

    @Test
    void theSecretIsNeverPrinted() {
        assertThat(new TurnSettings(List.of("turn:t.example.com"), SECRET, Duration.ofHours(1), List.of()).toString())
                .contains("t.example.com")
                .doesNotContain(SECRET);
    }
}
