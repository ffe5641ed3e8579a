package dev.podbroker.preview;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Choices;
import dev.podbroker.catalog.Options;
import dev.podbroker.catalog.Refusal;
import dev.podbroker.catalog.RefusedException;
import dev.podbroker.identity.Caller;
import dev.podbroker.identity.User;
import dev.podbroker.session.Launch;
import dev.podbroker.session.SessionKey;
import dev.podbroker.settings.Routing;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A launch that nobody asked for, to show what one would make. */
public final class SampleLaunch {
    /** A real one is random. This one keeps the output the same from run to run. */
    private static final String NONCE = "0".repeat(32);

    private SampleLaunch() {}

    /**
     * Access rules are no concern here, so the user counts as a member of every tier's groups.
     *
     * @throws RefusedException if the app does not take the choices
     */
    public static Launch of(App app, User owner, Choices choices, Routing routing) {
        Caller caller = new Caller(
                owner,
                app.tiers().stream()
                        .flatMap(each -> Stream.ofNullable(each.groups()))
                        .flatMap(List::stream)
                        .collect(Collectors.toSet()));
        List<Refusal> objections = Options.objections(app, caller, choices);
        if (!objections.isEmpty()) {
            throw new RefusedException(objections.get(0));
        }
        SessionKey key = new SessionKey(app.name(), owner, null);
        return new Launch(key, key.id(), 1, app, Options.of(app, caller, choices), choices, routing, NONCE, "");
    }
}
