package dev.podbroker.controller;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Cause;
import dev.podbroker.catalog.Tier;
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
        ALL("BrokerFull", "As many sessions are running as there is room for.");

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

    /** By the instance's own stamp, since the app may have been edited or deleted since. */
    static Ticket held(String user, Stamp stamp) {
        return new Ticket(scopes(user, stamp.app(), stamp.tier(), stamp.nodeLabel()), Map.of());
    }

    static Ticket wanted(SessionKey key, @Nullable App app, @Nullable Tier tier, Limits settings) {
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
