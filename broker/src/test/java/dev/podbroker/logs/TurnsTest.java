package dev.podbroker.logs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class TurnsTest {
    private final Turns turns = new Turns();

    @Test
    void aReaderAtTheLimitIsRefusedUntilAReadingEndsAndNobodyElseIs() {
        assertThatThrownBy(() -> whileAdaReads(Turns.MOST_AT_ONCE + 1, () -> "one too many"))
                .hasMessageContaining("being read for you already");

        assertThat(whileAdaReads(Turns.MOST_AT_ONCE, () -> turns.take("bob", () -> "read")))
                .isEqualTo("read");
    }

    private String whileAdaReads(int logs, Supplier<String> then) {
        return logs == 0 ? then.get() : turns.take("ada", () -> whileAdaReads(logs - 1, then));
    }
}
