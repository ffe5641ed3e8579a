package dev.podbroker.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.catalog.AccessRule.Verdict;
import dev.podbroker.crds.AppSpec;
import dev.podbroker.identity.Caller;
import dev.podbroker.identity.User;
import dev.podbroker.testing.Samples;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AccessRuleTest {

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            ada@example.com     ; ada@example.com       ; ALLOWED
            Ada@Example.com     ; ADA@example.com       ; ALLOWED
            ada@example.com     ; nada@example.com      ; EXCLUDED
            ada@example.com     ; ada@example.com.test  ; EXCLUDED
            ada|bob@example.com ; ada@evil.test         ; EXCLUDED
            .*@example[.]com    ; bob@example.com       ; ALLOWED
            ada+x@example.com   ; ada+x@example.com     ; ALLOWED
            kim@example.com     ; \u212Aim@example.com  ; EXCLUDED
            (a+)+b              ; aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa ; EXCLUDED
            [a-z]{1,64}@(\\w{1,63}\\.){1,9}com ; ada@example.com ; ALLOWED
            ((a{1000}){1000}){1000} ; ada@example.com   ; UNDECIDED
            (?=ada).*           ; ada@example.com       ; UNDECIDED
            """)
    void aPatternMustMatchTheWholeAddress(String pattern, String user, Verdict verdict) {
        assertThat(allowing(pattern).judge(new Caller(User.of(user), Set.of()))).isEqualTo(verdict);
    }

    @Test
    void aPatternTooDeepToParseClosesTheAppLikeAnyBrokenOne() {
        assertThat(allowing("(".repeat(20_000) + ")".repeat(20_000)).judge(Samples.ada()))
                .isEqualTo(Verdict.UNDECIDED);
    }

    @Test
    void usersAndGroupsAddUpAndNeitherMeansEveryone() {
        AccessRule both = Samples.app("{authorizedUsers: [bob@example.com], authorizedGroups: [science]}")
                .access();

        assertThat(both.judge(Samples.ada("science"))).isEqualTo(Verdict.ALLOWED);
        assertThat(both.judge(Samples.ada("sciences"))).isEqualTo(Verdict.EXCLUDED);
        assertThat(Samples.app(Samples.WEB).access().judge(Samples.ada())).isEqualTo(Verdict.ALLOWED);
    }

    @Test
    void aListOfNothingButCommentsIsEmpty() {
        AppSpec spec =
                Samples.app("authorization: {configMapRef: {name: list}}").spec();

        assertThat(AccessRule.of(spec, Map.of("a", "# nobody yet\r\n\r\n")).fault())
                .get()
                .asString()
                .contains("empty");
        assertThat(AccessRule.of(spec, Map.of("a", "# one\r\n ada@example.com \r\n"))
                        .judge(Samples.ada()))
                .isEqualTo(Verdict.ALLOWED);
    }

    private static AccessRule allowing(String pattern) {
        AppSpec spec = new AppSpec();
        spec.authorizedUsers = List.of(pattern);
        return AccessRule.of(spec, null);
    }
}
