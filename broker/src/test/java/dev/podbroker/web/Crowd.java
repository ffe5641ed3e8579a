package dev.podbroker.web;

import dev.podbroker.identity.User;
import dev.podbroker.session.SessionKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** Sessions that sleep, left in a data folder as by an earlier run of the broker. They cost no process. */
final class Crowd {
    private Crowd() {}

    /** {@code folder} is the broker's, which need not have started. Returns the session's id. */
    static String sleeper(Path folder, String app, String user, long minutesAgo) throws IOException {
        String id = new SessionKey(app, User.parse(user).orElseThrow(), null).id();
        Instant since = Instant.now().truncatedTo(ChronoUnit.SECONDS).minus(minutesAgo, ChronoUnit.MINUTES);
        Path sessions = Files.createDirectories(folder.resolve("data/sessions"));
        Files.writeString(sessions.resolve(id + ".json"), """
                {"apiVersion": "gcp.solutions/v1", "kind": "BrokerAppUserConfig",
                 "metadata": {"name": "%1$s", "uid": "%1$s", "generation": 1, "resourceVersion": "1",
                              "creationTimestamp": "%4$s"},
                 "spec": {"appName": "%2$s", "user": "%3$s", "state": "Running", "run": 1},
                 "status": {"phase": "Sleeping", "reason": "Idle", "run": 1, "observedGeneration": 1,
                            "phaseSince": "%4$s"}}
                """.formatted(id, app, user, since));
        return id;
    }
}
