package dev.podbroker.settings;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BudgetTest {
    @ParameterizedTest
    @CsvSource({
        "ada, lab, 1, , names a group too",
        "'', , 1, , names an empty user",
        "ada, , , 1, takes per-user",
        ", lab, , , the group lab needs per-user or total",
        ", , -1, , must have amounts from 0",
        ", , , NaN, must have amounts from 0"
    })
    void aSenselessEntryIsRefused(String user, String group, Double perUser, Double total, String complaint) {
        assertThatThrownBy(() -> new Budget(user, group, perUser, total))
                .isInstanceOf(SettingsException.class)
                .hasMessageContaining(complaint);
    }

    @Test
    void nobodyHasTwoEntries() {
        List<Budget> twice =
                List.of(new Budget("Ada@example.com", null, 1.0, null), new Budget("ada@example.com", null, 2.0, null));

        assertThatThrownBy(() -> Budget.requireDistinct(twice))
                .hasMessageContaining("two entries for the user ada@example.com");
    }
}
