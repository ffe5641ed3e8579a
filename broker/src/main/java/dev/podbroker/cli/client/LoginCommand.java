package dev.podbroker.cli.client;

import dev.podbroker.store.Json;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Unmatched;
import tools.jackson.databind.JsonNode;

@Command(
        name = "login",
        description = "Checks a personal token or a sign-in link, and stores it for the other commands.")
public final class LoginCommand extends ClientCommand {
    @Parameters(
            paramLabel = "URL",
            arity = "0..1",
            description = "The broker. Its token is then asked for, or read from standard input."
                    + " With no URL, a sign-in link is read in the same way.")
    @Nullable
    String address;

    /** Taken here, since the parser's own complaint would quote what is likely a token. */
    @Unmatched
    List<String> surplus = new ArrayList<>();

    LoginCommand() {}

    @Override
    void run(Terminal terminal) {
        Login login = offered();
        Api api = new Api(login);
        JsonNode me = api.having("user", api.get("me"));
        new Logins(shell()).save(login);
        if (json()) {
            terminal.json(Json.object().put("server", login.server().origin()).put("user", text(me, "user")));
            return;
        }
        terminal.print("Signed in to " + login.server() + " as " + text(me, "user") + ".");
        if (shell().variable(Shell.TOKEN).isPresent()
                || shell().variable(Shell.SERVER).isPresent()) {
            terminal.note(Shell.SERVER + " and " + Shell.TOKEN + " outrank a login for as long as they are set.");
        }
    }

    private Login offered() {
        if (!surplus.isEmpty() || (address != null && tokenIn(address).isPresent())) {
            throw ClientException.usage("login takes a URL and the options in its --help. A token or a sign-in link"
                    + " goes to its prompt or standard input, since other users can see arguments.");
        }
        Optional<Server> named = address == null ? namedServer() : Optional.of(Server.of(address));
        if (server != null && !named.equals(namedServer())) {
            throw ClientException.usage("URL and --server name different brokers.");
        }
        named.ifPresent(this::requireSafe);
        String secret = shell().secret(
                        named.map(broker -> "A token from " + broker + "/_broker/account, or a sign-in link")
                                .orElse("The sign-in link"));
        Optional<String> linked = tokenIn(secret);
        if (linked.isEmpty()) {
            Server broker = named.orElseThrow(() -> ClientException.usage(
                    "That is no sign-in link. With a personal token, name the broker: podbroker login URL"));
            return new Login(broker, secret, namedCaFile().orElse(null));
        }
        Server broker = Server.of(secret);
        if (!named.orElse(broker).equals(broker)) {
            throw ClientException.usage("That link is for " + broker + ", and not for " + named.orElse(broker) + ".");
        }
        return new Login(requireSafe(broker), linked.get(), namedCaFile().orElse(null));
    }

    private static Optional<String> tokenIn(String link) {
        return Server.webAddress(link).map(URI::getQuery).stream()
                .flatMap(query -> Arrays.stream(query.split("&", -1)))
                .filter(pair -> pair.startsWith("token="))
                .map(pair -> pair.substring("token=".length()))
                .findFirst();
    }
}
