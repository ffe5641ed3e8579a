package dev.podbroker.cli;

import static dev.podbroker.docs.GeneratedPage.code;
import static dev.podbroker.docs.GeneratedPage.prose;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.docs.GeneratedPage;
import dev.podbroker.testing.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

class CommandReferenceTest {
    private final GeneratedPage page = new GeneratedPage("commands.md", "the annotations of the commands in cli/");
    private final List<String> undescribed = new ArrayList<>();

    @Test
    void everyCommandAndFlagIsDescribed() throws IOException {
        Collection<CommandLine> commands =
                PodBroker.commandLine().getSubcommands().values();
        page.paragraph("""
                # Commands

                Every command of `podbroker`. Each also takes `--help` and `--version`. [The command line](cli.md) explains
                the client commands by task.
                """);
        page.table("Command", "Does");
        for (CommandLine command : commands) {
            String name = command.getCommandName();
            page.row("[" + code(name) + "](#" + name + ")", summary(command.getCommandSpec()));
        }
        commands.forEach(command -> describe(command.getCommandSpec()));

        page.requireCurrent();
        assertThat(undescribed).as("Give each a description in its annotation").isEmpty();
    }

    @Test
    void theManualHasTheExitCodesOfTheHelp() throws IOException {
        CommandSpec launch =
                PodBroker.commandLine().getSubcommands().get("launch").getCommandSpec();

        assertThat(Files.readAllLines(Prerequisites.checkout().resolve("docs/cli.md")))
                .filteredOn(line -> line.matches("\\| \\d+ \\|.*"))
                .as("The table in docs/cli.md must follow cli/client/Exit")
                .isNotEmpty()
                .isEqualTo(launch.usageMessage().exitCodeList().entrySet().stream()
                        .map(exit -> "| " + exit.getKey() + " | " + exit.getValue() + " |")
                        .toList());
    }

    private void describe(CommandSpec command) {
        page.paragraph("## " + command.qualifiedName().substring("podbroker ".length()));
        page.paragraph(summary(command));
        List<ArgSpec> arguments = Stream.<ArgSpec>concat(
                        command.positionalParameters().stream(),
                        command.options().stream().filter(option -> !option.usageHelp() && !option.versionHelp()))
                .toList();
        if (!arguments.isEmpty()) {
            page.table("Argument", "Meaning");
        }
        for (ArgSpec argument : arguments) {
            page.row(
                    code(spelling(argument)),
                    (argument.required() ? "Required. " : "")
                            + meaning(command.name() + " " + spelling(argument), argument.description()));
        }
        command.subcommands().values().forEach(below -> describe(below.getCommandSpec()));
    }

    private String summary(CommandSpec command) {
        return meaning(command.name(), command.usageMessage().description());
    }

    private String meaning(String of, String[] description) {
        String text = String.join(" ", description);
        if (text.isBlank()) {
            undescribed.add(of);
        }
        return prose(text);
    }

    private static String spelling(ArgSpec argument) {
        if (argument instanceof OptionSpec option) {
            return String.join(", ", option.names()) + (option.arity().max() == 0 ? "" : " " + option.paramLabel());
        }
        return argument.paramLabel() + (argument.isMultiValue() ? "..." : "");
    }
}
