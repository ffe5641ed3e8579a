package dev.podbroker.editor;

import dev.podbroker.catalog.Cause;
import dev.podbroker.catalog.Refusal;
import dev.podbroker.catalog.RefusedException;
import dev.podbroker.identity.Caller;
import dev.podbroker.identity.User;
import dev.podbroker.settings.EditorSettings;
import dev.podbroker.settings.Routing;
import dev.podbroker.settings.SettingsException;
import java.util.Collections;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The right to register and edit apps. Gateways and the controller each judge it by their own settings. */
public final class Editors {
    private final EditorSettings settings;
    private final Routing routing;
    private final Set<User> users;

    public Editors(EditorSettings settings, Routing routing) {
        this.settings = settings;
        this.routing = routing;
        this.users = settings.users().stream()
                .map(address -> User.parse(address)
                        .orElseThrow(() -> new SettingsException(
                                "broker.editor.users must be users' addresses, not '" + address + "'")))
                .collect(Collectors.toUnmodifiableSet());
    }

    public boolean include(Caller caller) {
        return objection(caller).isEmpty();
    }

    /** Throws a {@link RefusedException} with what would have to be set */
    public void require(Caller caller) {
        objection(caller).ifPresent(cause -> {
            throw new RefusedException(new Refusal(Refusal.Kind.FORBIDDEN, cause, null));
        });
    }

    private Optional<Cause> objection(Caller caller) {
        if (!settings.namesAnyone()) {
            return Optional.of(new Cause(
                    "EditorOff",
                    "The app editor is off, since to register an app is to run any pod. To turn it on, name its users"
                            + " in broker.editor.users or broker.editor.groups."));
        }
        if (!settings.isOn(routing)) {
            return Optional.of(new Cause(
                    "EditorOff",
                    "The app editor is off under path routing, where any app that an editor opens could use it. Set"
                            + " --session-domain, or accept that with broker.editor.allow-path-routing."));
        }
        return users.contains(caller.user()) || !Collections.disjoint(settings.groups(), caller.groups())
                ? Optional.empty()
                : Optional.of(new Cause(
                        "NotEditor",
                        caller.user() + " may not edit apps. Those who may are named in broker.editor.users and"
                                + " broker.editor.groups."));
    }
}
