package dev.podbroker.cli.client;

import dev.podbroker.store.Json;
import picocli.CommandLine.Command;

@Command(
        name = "logout",
        description = "Deletes the stored token from this machine. It stays valid until it is revoked.")
public final class LogoutCommand extends ClientCommand {
    LogoutCommand() {}

    @Override
    void run(Terminal terminal) {
        Logins logins = new Logins(shell());
        Server broker = namedServer().or(logins::latest).orElse(null);
        boolean removed = broker != null && logins.forget(broker);
        if (json()) {
            terminal.json(Json.object()
                    .put("server", broker == null ? null : broker.origin())
                    .put("removed", removed));
        } else if (removed) {
            terminal.print(
                    "Signed out of " + broker + ". A personal token is revoked at " + broker + "/_broker/account.");
        } else {
            terminal.print(broker == null ? "No login is in use." : "No login is stored for " + broker + ".");
        }
    }
}
