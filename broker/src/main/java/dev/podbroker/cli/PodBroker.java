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
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The program's entry point. */
@Command(
        name = "podbroker",
        description = "Streams apps to the browser, from a pod of each user's own.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        versionProvider = PodBroker.Version.class,
        subcommands = {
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
            CompletionCommand.class
        })
public final class PodBroker {
    private PodBroker() {}

    public static void main(String[] args) {
        System.exit(commandLine().execute(args));
    }

    static CommandLine commandLine() {
        return commandLine(Shell.ofThisProcess());
    }

    static CommandLine commandLine(Shell shell) {
        return new CommandLine(new PodBroker(), shell)
                .setCaseInsensitiveEnumValuesAllowed(true)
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
