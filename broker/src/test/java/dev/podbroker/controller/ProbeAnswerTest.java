package dev.podbroker.controller;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProbeAnswerTest {
    private static final Instant NOW = Instant.parse("2030-01-01T12:00:00Z");

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            {"a": "2030-01-01T10:00:00.123456Z"}  ; a     ; 2030-01-01T10:00:00.123456Z
            {"a": "2030-01-01t12:00:00+02:00"}    ; a     ; 2030-01-01T10:00:00Z
            {"a": "2030-01-01 10:00:00z"}         ; a     ; 2030-01-01T10:00:00Z
            {"a": 1893492000}                     ; a     ; 2030-01-01T10:00:00Z
            {"a": 1893492000.25}                  ; a     ; 2030-01-01T10:00:00.250Z
            {"a": 1893492000250}                  ; a     ; 2030-01-01T10:00:00.250Z
            {"a": "1893492000"}                   ; a     ; 2030-01-01T10:00:00Z
            {"a": 0}                              ; a     ;
            {"a": 1}                              ; a     ; 2030-01-01T12:00:00Z
            {"a": "3"}                            ; a     ; 2030-01-01T12:00:00Z
            {"a": 0.0001}                         ; a     ; 2030-01-01T12:00:00Z
            {"a": 999999999}                      ; a     ; 2030-01-01T12:00:00Z
            {"a": 1000000000}                     ; a     ; 2001-09-09T01:46:40Z
            {"a": "2031-01-01T00:00:00Z"}         ; a     ; 2030-01-01T12:00:00Z
            {"a": 1e999}                          ; a     ; 2030-01-01T12:00:00Z
            {"a": true}                           ; a     ; 2030-01-01T12:00:00Z
            {"a": false}                          ; a     ;
            {"a": [{"b": true}]}                  ; a.0.b ; 2030-01-01T12:00:00Z
            {"a.b": true, "a": {"b": false}}      ; a.b   ; 2030-01-01T12:00:00Z
            """)
    void readsATimeACountOrAFlagAndNeverBelievesTheFuture(String body, String field, Instant used) {
        assertThat(ProbeAnswer.lastUse(body, field, NOW)).isEqualTo(Optional.ofNullable(used));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            <html>                          ; not JSON
            {"a": true                      ; not JSON
            {}                              ; no field a
            [1]                             ; no field a
            {"a": null}                     ; neither a time
            {"a": -1}                       ; neither a time
            {"a": "yesterday"}              ; neither a time
            {"a": "2030-01-01T10:00:00"}    ; neither a time
            {"a": {}}                       ; neither a time
            """)
    void anythingElseIsAFailureWithItsCause(String body, String why) {
        assertThatThrownBy(() -> ProbeAnswer.lastUse(body, "a", NOW))
                .isInstanceOf(ProbeAnswer.UnusableException.class)
                .hasMessageContaining(why);
    }
}
