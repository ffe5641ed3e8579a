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
    private static final String BASH_TAB = """
            source ./completion
            COMP_LINE=$1 COMP_POINT=${#1}
            read -ra COMP_WORDS <<<"$1"
            COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
            registered=$(complete -p podbroker)
            registered=${registered#*-F }
            "${registered%% *}" 2>/dev/null
            printf '%s\\n' "${COMPREPLY[@]}"
            """;

    /** Zsh completes only at a terminal, so this types at one, and notes what the script hands to {@code compadd}. */
    private static final String ZSH_TAB = """
            cat >.zshrc <<'END'
            autoload -U compinit && compinit -u -D
            source <(cat completion)
            compadd() { local -a found; builtin compadd -O found "$@"; print -l -- $found >>offered; }
            tab() { zle complete-word; print TABBED; }
            zle -N tab
            bindkey '^I' tab
            PS1=READY
            END
            zmodload zsh/zpty
            zpty shell zsh --no-globalrcs -i
            zpty -r shell shown '*READY*'
            zpty -w -n shell "$1"$'\\t'
            zpty -r shell shown '*TABBED*'
            zpty -d shell
            grep . offered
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
    void bashAndZshComplete(String typed, String offered, @TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("completion"), SCRIPT);

        Map.of("bash", BASH_TAB, "zsh", ZSH_TAB).forEach((shell, tab) -> {
            List<String> command = List.of(Prerequisites.program(shell).toString(), "-c", tab, shell, typed);
            assertThat(ToolRun.isolated(folder, Map.of(), "", command).orFail().lines())
                    .as(shell)
                    .containsExactlyInAnyOrder(offered.split(" ", -1));
        });
    }
}
