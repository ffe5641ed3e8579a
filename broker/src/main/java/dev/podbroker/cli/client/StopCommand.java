package dev.podbroker.cli.client;

import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import tools.jackson.databind.JsonNode;

@Command(name = "stop", description = "Stops a session, and keeps its home.")
public final class StopCommand extends ClientCommand {
    @Mixin
    SessionName which = new SessionName();

    @Mixin
    Waiting waiting = new Waiting();

    StopCommand() {}

    @Override
    void run(Terminal terminal) {
        Deadline deadline = waiting.deadline();
        String target = which.target("");
        Api api = api();
        Waiting.Goal goal = new Waiting.Goal("Stopped", Set.of("Stopping"), "The stop goes on.");
        JsonNode accepted = api.send("DELETE", target, null);
        JsonNode session = waiting.until(goal, api, which, accepted, deadline, step -> {}, remarks(terminal));
        String phase = text(session, "phase");
        if (json()) {
            terminal.json(session);
        }
        if (phase.equals("Stopping") && !waiting.noWait) {
            throw waiting.ranOut(which, session);
        }
        if (!phase.equals("Stopping") && !phase.equals("Stopped")) {
            throw new ClientException(
                    Exit.FAILED, "LaunchedAgain", which + " was launched again, and is " + phase + ".");
        }
        if (!json()) {
            terminal.print(which + " is " + phase + ".");
        }
    }
}
