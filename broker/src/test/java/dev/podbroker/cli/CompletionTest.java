package dev.podbroker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.testing.Prerequisites;
import dev.podbroker.testing.ToolRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompletionTest {
    private static final String SCRIPT = Printed.by("completion").orFail();

    /** Calls whatever function the script registered, as Bash does on Tab. */
    private static final String TAB = """
            source ./completion
            COMP_LINE=$1 COMP_POINT=${#1}
            read -ra COMP_WORDS <<<"$1"
            COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
            registered=$(complete -p podbroker)
            registered=${registered#*-F }
            "${registered%% *}" 2>/dev/null
            printf '%s\\n' "${COMPREPLY[@]}"
            """;

    @ParameterizedTest
    @CsvSource({
        "podbroker log, login logout logs",
        "./podbroker la, launch",
        "podbroker launch notes --ti, --tier --timeout",
        "podbroker logs --f, --follow",
        "podbroker apps -o j, json",
        "podbroker validate comp, completion"
    })
    void bashCompletes(String typed, String offered, @TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("completion"), SCRIPT);
        List<String> bash = List.of(Prerequisites.program("bash").toString(), "-c", TAB, "bash", typed);

        assertThat(ToolRun.isolated(folder, Map.of(), "", bash).orFail().lines())
                .containsExactlyInAnyOrder(offered.split(" ", -1));
    }
}
