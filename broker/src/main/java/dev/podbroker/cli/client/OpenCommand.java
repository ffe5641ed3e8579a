package dev.podbroker.cli.client;

import dev.podbroker.store.Json;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "open", description = "Opens a session in the browser, which starts it if need be.")
public final class OpenCommand extends ClientCommand {
    @Mixin
    SessionName which = new SessionName();

    @Option(names = "--print", description = "Only prints its address.")
    boolean print;

    OpenCommand() {}

    @Override
    void run(Terminal terminal) {
        Api api = api();
        String url = text(api.having("url", api.get(which.target(""))), "url");
        if (json()) {
            terminal.json(Json.object().put("url", url));
        } else {
            terminal.print(url);
        }
        if (!print) {
            Browser.open(url, shell());
        }
    }
}
