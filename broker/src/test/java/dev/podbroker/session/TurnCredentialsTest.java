package dev.podbroker.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.crds.AppSpec;
import dev.podbroker.settings.TurnSettings;
import dev.podbroker.store.Json;
import dev.podbroker.testing.Samples;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class TurnCredentialsTest {
    private static final String SECRET = "a secret of some length";
    private static final Instant NOW = Instant.parse("2029-12-31T23:00:00Z");

    @Test
    void thePasswordIsTheOneThatOpenSslComputes() {
        assertThat(TurnCredentials.password("s3cret", "1893456000:alice")).isEqualTo("6zlfmlvWfWDvDds1Zc+zxTmSW8w=");
    }

    @Test
    void theSettingsHaveTheFormThatTheStreamerReads() {
        JsonNode config = turn("turn:t.example.com", "turns:t.example.com:443").mint("web:1", NOW);

        assertThat(config).isEqualTo(Json.tree(Samples.yaml("""
                lifetimeDuration: 3600s
                blockStatus: NOT_BLOCKED
                iceTransportPolicy: all
                iceServers:
                  - urls: ["stun:t.example.com:3478"]
                  - urls: ["turn:t.example.com:3478?transport=udp", "turns:t.example.com:443?transport=tcp"]
                    username: "1893456000:web-1"
                    credential: "%s"
                """.formatted(
                        TurnCredentials.password(SECRET, "1893456000:web-1")))));
    }

    @Test
    void aListedStunServerReplacesTheDerivedOneAndTcpAloneGivesNone() {
        assertThat(turn("stun:[2001:db8::1]", "turn:t.example.com")
                        .mint("web", NOW)
                        .at("/iceServers/0/urls"))
                .hasToString("[\"stun:[2001:db8::1]:3478\"]");
        assertThat(turn("turn:t.example.com?transport=tcp").mint("web", NOW).path("iceServers"))
                .hasSize(1);
    }

    @Test
    void aFileChangesTwiceALifetimeAndNeverComesNearItsExpiry() {
        TurnCredentials turn = turn("turn:t.example.com");
        Set<String> files = new HashSet<>();

        for (int minute = 0; minute < 120; minute++) {
            Instant now = NOW.plus(Duration.ofMinutes(minute));
            String file = turn.file("web", now);
            files.add(file);
            String username = Json.parse(file, JsonNode.class)
                    .at("/iceServers/1/username")
                    .asString();
            assertThat(Instant.ofEpochSecond(Long.parseLong(username.replace(":web", ""))))
                    .isAfter(now.plus(turn.reviewInterval()).plus(Duration.ofMinutes(20)))
                    .isBeforeOrEqualTo(now.plus(Duration.ofHours(1)));
        }

        assertThat(files).hasSize(4);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            container: {}                                       ; true
            container: {turn: false}                            ; false
            {container: {}, egress: {mode: internet}}           ; true
            {container: {}, egress: {mode: listed}}             ; false
            {container: {}, egress: {mode: none}}               ; false
            {container: {turn: true}, egress: {mode: listed}}   ; true
            """)
    void aFencedAppGetsARelayOnlyByAsking(String spec, boolean offered) {
        AppSpec app = Samples.app(spec).spec();

        assertThat(turn("turn:t.example.com").offeredTo(app)).isEqualTo(offered);
        assertThat(TurnCredentials.OFF.offeredTo(app)).isFalse();
    }

    @Test
    void anAppThatMayReachNothingCannotAsk() {
        assertThat(Samples.app("{container: {turn: true}, egress: {mode: none}}")
                        .fault()
                        .orElseThrow()
                        .message())
                .startsWith("spec.container.turn: ");
    }

    private static TurnCredentials turn(String... urls) {
        return new TurnCredentials(new TurnSettings(List.of(urls), SECRET + "\n", Duration.ofHours(1), List.of()));
    }
}
