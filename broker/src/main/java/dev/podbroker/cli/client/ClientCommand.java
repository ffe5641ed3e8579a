package dev.podbroker.cli.client;

import dev.podbroker.settings.SettingsException;
import dev.podbroker.store.Json;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import tools.jackson.databind.JsonNode;

/** What the client commands share: which broker is meant, how results are printed, and how errors end them. */
abstract class ClientCommand implements Callable<Integer> {
    enum Format {
        text,
        json
    }

    @Option(
            names = "--server",
            paramLabel = "URL",
            description = "The broker. Default: PODBROKER_SERVER, else that of the latest login.")
    @Nullable
    String server;

    @Option(
            names = "--ca-file",
            paramLabel = "PEM",
            description = "The authorities to trust, in place of Java's. Default: PODBROKER_CA_FILE, else the login's.")
    @Nullable
    Path caFile;

    @Option(names = "--allow-http", description = "Sends the token in the clear to a broker on another machine.")
    boolean allowHttp;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "text|json",
            description = "The form of the result. Default: text.")
    Format format = Format.text;

    @SuppressWarnings("NullAway.Init")
    private CommandSpec command;

    @SuppressWarnings("NullAway.Init")
    private Shell shell;

    abstract void run(Terminal terminal);

    @Spec
    final void describedBy(CommandSpec spec) {
        command = spec;
        spec.usageMessage().exitCodeListHeading("%nExit codes:%n").exitCodeList(Exit.meanings());
    }

    final void runIn(Shell given) {
        shell = given;
    }

    final Shell shell() {
        return shell;
    }

    final boolean json() {
        return format == Format.json;
    }

    @Override
    public final Integer call() {
        Terminal terminal = new Terminal(
                command.commandLine().getOut(), command.commandLine().getErr());
        try {
            run(terminal);
            return Exit.DONE.code;
        } catch (SettingsException e) {
            return report(terminal, ClientException.usage(String.valueOf(e.getMessage())));
        } catch (ClientException e) {
            return report(terminal, e);
        }
    }

    /** For what only a person wants to know. With JSON, standard error holds nothing but the error. */
    final Consumer<String> remarks(Terminal terminal) {
        return json() ? remark -> {} : terminal::note;
    }

    final Api api() {
        return new Api(login());
    }

    /** The one that the flag or the environment names. */
    final Optional<Server> namedServer() {
        return Optional.ofNullable(server)
                .or(() -> shell.variable(Shell.SERVER))
                .map(Server::of);
    }

    final Optional<Path> namedCaFile() {
        return Optional.ofNullable(caFile)
                .or(() -> shell.variable(Shell.CA_FILE).map(Path::of));
    }

    final Server chosenServer() {
        return namedServer()
                .or(() -> new Logins(shell).latest())
                .orElseThrow(() -> ClientException.signedOut("You are not signed in. Run: podbroker login URL"));
    }

    final Server requireSafe(Server chosen) {
        if (chosen.exposesTokens() && !allowHttp) {
            throw ClientException.usage(
                    "The token would reach " + chosen + " in the clear. Use https, or add --allow-http.");
        }
        return chosen;
    }

    static String text(JsonNode object, String field) {
        return object.path(field).asString("");
    }

    /** The environment's token goes only to the broker that it was given for, and never to a remembered one. */
    private Login login() {
        Optional<String> token = shell.variable(Shell.TOKEN);
        if (token.isPresent() && namedServer().isEmpty()) {
            throw ClientException.usage(
                    Shell.TOKEN + " needs " + Shell.SERVER + " or --server, to say whose token it is.");
        }
        Server chosen = chosenServer();
        if (token.isPresent()
                && shell.variable(Shell.SERVER).map(Server::of).orElse(chosen).equals(chosen)) {
            return new Login(requireSafe(chosen), token.get(), namedCaFile().orElse(null));
        }
        Login stored = new Logins(shell)
                .find(chosen)
                .orElseThrow(
                        () -> ClientException.signedOut("You are not signed in there. Run: podbroker login " + chosen));
        return new Login(chosen, stored.token(), namedCaFile().orElse(stored.caFile()));
    }

    private int report(Terminal terminal, ClientException failure) {
        if (json()) {
            terminal.jsonNote(Json.object().put("reason", failure.reason).put("detail", failure.getMessage()));
        } else {
            terminal.note("podbroker: " + failure.getMessage());
        }
        return failure.exit.code;
    }
}
