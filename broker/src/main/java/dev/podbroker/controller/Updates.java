package dev.podbroker.controller;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Cause;
import dev.podbroker.session.Instance;
import dev.podbroker.store.Json;
import java.util.Optional;

/** What a running session is told about its next start. It reads no clock and calls nothing. */
final class Updates {
    private static final Cause NEW_OPTIONS = new Cause("OptionsChanged", "The new options apply at the next start.");
    private static final Cause NEW_REVISION =
            new Cause("UpdateAvailable", "This app has been updated. You get the new version at the next start.");

    private Updates() {}

    /** The revision that the next start would take, if it is another. There is none while no start is possible. */
    static Optional<String> newRevision(Facts facts, Instance running) {
        return Optional.ofNullable(facts.app())
                .filter(app -> app.fault().isEmpty() && !app.disabled())
                .map(App::revision)
                .filter(revision -> !revision.equals(running.stamp().revision()));
    }

    /** Trouble with the instance comes before either. */
    static Optional<Cause> remark(Facts facts, Instance running) {
        boolean asChosen =
                running.stamp().choices().equals(Json.digest(facts.session().choices()));
        return Optional.ofNullable(running.cause())
                .or(() -> newRevision(facts, running).map(revision -> NEW_REVISION))
                .or(() -> asChosen ? Optional.empty() : Optional.of(NEW_OPTIONS));
    }
}
