package dev.podbroker.controller;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Cause;
import dev.podbroker.catalog.Choices;
import dev.podbroker.catalog.Options;
import dev.podbroker.catalog.Tier;
import dev.podbroker.identity.Caller;
import dev.podbroker.session.Session;
import dev.podbroker.session.SessionKey;
import dev.podbroker.session.Stamp;
import dev.podbroker.settings.Limits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a session counts against.
 *
 * @param scopes narrowest first
 * @param limits of those scopes that have one
 */
record Ticket(List<Ticket.Scope> scopes, Map<Ticket.Scope, Integer> limits) {
    enum Kind {
        USER("UserLimitReached", "Waiting for one of your other sessions to end."),
        TIER("TierFull", "This tier is full."),
        NODES("TierFull", "This tier is full."),
        APP("AppFull", "This app is full."),
        ALL("BrokerFull", "As many sessions are running as there is room for."),
        /** Has no room at all, and holds the waiters of an app that cannot be started. */
        FAULT("InvalidApp", "This app has a mistake in it, which an admin finds in its status.");

        private final String reason;
        private final String message;

        Kind(String reason, String message) {
            this.reason = reason;
            this.message = message;
        }

        Cause whenFull() {
            return new Cause(reason, message);
        }
    }

    record Scope(Kind kind, String name) {}

    /** What a session asks for. The ticket that this comes to changes with the app. */
    record Wish(SessionKey key, Caller owner, Choices choices) {
        static Wish of(Session session, Caller owner) {
            return new Wish(session.key(), owner, session.choices());
        }
    }

    /** By the instance's own stamp, since the app may have been edited or deleted since. */
    static Ticket held(String user, Stamp stamp) {
        return new Ticket(scopes(user, stamp.app(), stamp.tier(), stamp.nodeLabel()), Map.of());
    }

    static Ticket wanted(Wish wish, @Nullable App app, Limits settings) {
        SessionKey key = wish.key();
        if (app != null && app.fault().isPresent()) {
            // It is offered no room, which those who wait for other apps can use meanwhile.
            Scope fault = new Scope(Kind.FAULT, key.app());
            return new Ticket(List.of(fault), Map.of(fault, 0));
        }
        Tier tier = app == null
                ? null
                : Options.of(app, wish.owner(), wish.choices()).tier();
        List<Scope> scopes = tier == null
                ? scopes(key.user().address(), key.app(), null, null)
                : scopes(key.user().address(), key.app(), tier.name(), tier.nodeLabel());
        Map<Scope, Integer> limits = new HashMap<>();
        for (Scope scope : scopes) {
            Integer most = switch (scope.kind()) {
                case USER -> settings.perUser();
                case TIER -> tier == null ? null : tier.maxSessions();
                case NODES -> settings.tiers().get(scope.name());
                case APP -> app == null ? null : app.spec().maxSessions;
                case ALL -> settings.total();
                case FAULT -> 0;
            };
            if (most != null) {
                limits.put(scope, most);
            }
        }
        return new Ticket(scopes, limits);
    }

    /** Whether both count against the same things, whatever their limits were at the time. */
    boolean isLike(Ticket other) {
        return scopes.equals(other.scopes);
    }

    private static List<Scope> scopes(String user, String app, @Nullable String tier, @Nullable String nodeLabel) {
        List<Scope> scopes = new ArrayList<>(List.of(new Scope(Kind.USER, user)));
        if (tier != null) {
            scopes.add(new Scope(Kind.TIER, app + "/" + tier));
        }
        if (nodeLabel != null) {
            scopes.add(new Scope(Kind.NODES, nodeLabel));
        }
        scopes.add(new Scope(Kind.APP, app));
        scopes.add(new Scope(Kind.ALL, ""));
        return scopes;
    }
}
