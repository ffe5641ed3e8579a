package dev.podbroker.identity;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class UserTest {
    @Test
    void theIdIsFrozen() {
        assertThat(User.of("ada@example.com").id()).isEqualTo("3ca93ad87e");
        assertThat(User.of("ada@example.com").recordName()).isEqualTo("user-3ca93ad87e0bb737e653b66ad67731e86bbc050f");
    }

    @Test
    void spaceAroundAndAsciiCaseMakeNoDifference() {
        assertThat(User.of(" Ada@EXAMPLE.com\t"))
                .isEqualTo(User.of("ada@example.com"))
                .hasToString("ada@example.com");
    }

    @Test
    void otherLettersAreNeverFolded() {
        String kelvin = Character.toString(0x212A);

        assertThat(User.of(kelvin + "im@example.com")).isNotEqualTo(User.of("kim@example.com"));
        assertThat(User.of("ÉVA@example.com").address()).isEqualTo("Éva@example.com");
    }

    @Test
    void blankOverlongAndControlTextIsNobody() {
        assertThat(List.of("", "  ", "a\r\nb@example.com", "a\0b", "a".repeat(255)))
                .allSatisfy(text -> assertThat(User.parse(text)).isEmpty());
        assertThat(User.parse("a".repeat(254))).isPresent();
    }
}
