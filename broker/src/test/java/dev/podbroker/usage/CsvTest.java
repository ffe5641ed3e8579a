package dev.podbroker.usage;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "=1+1",
                "+1@example.com",
                "-1",
                "@SUM(A1)",
                " =1",
                "＝1",
                "007",
                "1e5",
                "2030-01-01",
                "mar-1",
                "TRUE"
            })
    void whatASpreadsheetWouldInterpretIsMarkedAsText(String name) {
        assertThat(Csv.cell(name)).isEqualTo("\"'" + name + '"');
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "web", "ada@example.com", "42@example.com", "marketing", "a,=1"})
    void ordinaryNamesAreOnlyQuoted(String name) {
        assertThat(Csv.cell(name)).isEqualTo('"' + name + '"');
    }

    @Test
    void noFormulaBeginsInsideAName() {
        assertThat(Csv.cell("a\",=1;=2\n=3")).isEqualTo("\"a\"\",=1;'=2\n'=3\"");
    }

    @Test
    void figuresArePlainNumbers() {
        Row row = SampleUsage.row(LocalDate.of(2030, 1, 7), "ada@example.com", "web", "", 0.000001, 10, 0);

        assertThat(Csv.lines(List.of(row))).isEqualTo("2030-01-07,\"ada@example.com\",\"web\",\"\",10,0.00001,0,0\r\n");
    }
}
