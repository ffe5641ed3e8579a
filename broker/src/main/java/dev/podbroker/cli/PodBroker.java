package dev.podbroker.cli;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.cli.client.AppsCommand;
import dev.podbroker.cli.client.LaunchCommand;
import dev.podbroker.cli.client.LoginCommand;
import dev.podbroker.cli.client.LogoutCommand;
import dev.podbroker.cli.client.LogsCommand;
import dev.podbroker.cli.client.OpenCommand;
import dev.podbroker.cli.client.SessionsCommand;
import dev.podbroker.cli.client.Shell;
import dev.podbroker.cli.client.StopCommand;
import dev.podbroker.settings.SettingsException;
import dev.podbroker.store.StoreException;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The program's entry point. */
@Command(
        name = "podbroker",
        description = "Streams apps to the browser, from a pod of each user's own.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        versionProvider = PodBroker.Version.class)
public final class PodBroker {
    private static final List<Class<?>> COMMANDS = List.of(
            LoginCommand.class,
            LogoutCommand.class,
            AppsCommand.class,
            SessionsCommand.class,
            LaunchCommand.class,
            StopCommand.class,
            LogsCommand.class,
            OpenCommand.class,
            LocalCommand.class,
            ServeCommand.class,
            InstallCommand.class,
            MigrateCommand.class,
            DoctorCommand.class,
            BackupCommand.class,
            NewCommand.class,
            ValidateCommand.class,
            RenderCommand.class,
            RevisionsCommand.class,
            RollbackCommand.class,
            SchemaCommand.class,
            CompletionCommand.class);

    private PodBroker() {}

    public static void main(String[] args) {
        List<Class<?>> commands = neededFor(args);
        if (commands.equals(List.of(ValidateCommand.class))) {
            ValidateCommand.warmUp();
        }
        System.exit(commandLine(Shell.ofThisProcess(), commands).execute(args));
    }

    /** Reading every command's options would take a good part of a short run. Help and completion list them all. */
    private static List<Class<?>> neededFor(String[] args) {
        for (Class<?> command : COMMANDS) {
            if (args.length > 0
                    && command != CompletionCommand.class
                    && command.getAnnotation(Command.class).name().equals(args[0])) {
                return List.of(command);
            }
        }
        return COMMANDS;
    }

    static CommandLine commandLine() {
        return commandLine(Shell.ofThisProcess());
    }

    static CommandLine commandLine(Shell shell) {
        return commandLine(shell, COMMANDS);
    }

    private static CommandLine commandLine(Shell shell, List<Class<?>> commands) {
        CommandLine root = new CommandLine(new PodBroker(), shell);
        commands.forEach(root::addSubcommand);
        return root.setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    if (!(failure instanceof SettingsException || failure instanceof StoreException)) {
                        throw failure;
                    }
                    command.getErr().println("podbroker: " + failure.getMessage());
                    return failure instanceof SettingsException
                            ? CommandLine.ExitCode.USAGE
                            : CommandLine.ExitCode.SOFTWARE;
                });
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {
                "Pod Broker "
                        + requireNonNullElse(PodBroker.class.getPackage().getImplementationVersion(), "(not packaged)")
            };
        }
    }
}
