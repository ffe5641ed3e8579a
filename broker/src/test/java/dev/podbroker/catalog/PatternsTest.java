package dev.podbroker.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class PatternsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {"\\x{1c80}", "aᲈ", "\\Qᲀ\\E", "[\\x{80}-\\x{ffff}]", "[^a-z\\200-漢]", "[[:alpha:]é-\\x{10FFFF}]"
            })
    void aPatternThatWouldNeverCompileIsRefused(String pattern) {
        assertThatThrownBy(() -> Patterns.compile(pattern, Pattern.CASE_INSENSITIVE))
                .isInstanceOf(PatternSyntaxException.class);
        assertThatThrownBy(() -> Patterns.compile("x(?si:" + pattern + ")", 0))
                .hasMessageContaining("case cannot be ignored");
        assertThat(Patterns.compile(pattern, 0).pattern()).isEqualTo(pattern);
    }

    @ParameterizedTest
    @ValueSource(strings = {"a-漢", "[а-я一-龥a-]+-漢", "[\\x00-\\x{10ffff}]+", "\\pL-\\p{Han}"})
    void itsNeighboursStillIgnoreCase(String pattern) {
        assertThat(Patterns.compile(pattern, Pattern.CASE_INSENSITIVE).matches("A-漢"))
                .isTrue();
    }
}
