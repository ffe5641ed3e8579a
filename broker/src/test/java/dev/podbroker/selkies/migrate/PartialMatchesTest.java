package dev.podbroker.selkies.migrate;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PartialMatchesTest {

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            @example.com                  ; true
            example\\.com$                ; true
            ^admin                        ; true
            ada@                          ; true
            .*@example.com$|@example.org  ; true
            ada@example.com               ; false
            .*@example\\.com              ; false
            (?i)^(ada|bob)@.*             ; false
            .*                            ; false
            (unclosed                     ; false
            """)
    void aRuleThatCountedOnAPartIsSpottedWithNoUserInSight(String pattern, boolean spotted) {
        assertThat(PartialMatches.ofUsers(pattern, List.of()).isPresent()).isEqualTo(spotted);
    }

    @Test
    void thoseWhomItLeavesOutAreNamed() {
        assertThat(PartialMatches.ofUsers(
                        "ada@example.com", List.of("ada@example.com", "nada@example.com", "bob@example.com")))
                .hasValue(
                        "'ada@example.com' must now match the whole value, not a part of it, which leaves out nada@example.com");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            gcr.io/project ; true
            ^a|b$          ; true
            ^(a|b)$        ; false
            ^a\\|b$        ; false
            ^gcr.io/.*     ; false
            """)
    void aPatternForValuesMustBeClosedAtBothEnds(String pattern, boolean spotted) {
        assertThat(PartialMatches.ofValues(pattern, List.of()).isPresent()).isEqualTo(spotted);
    }
}
