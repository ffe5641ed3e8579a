package dev.podbroker.gateway;

import dev.podbroker.catalog.AppRules;
import dev.podbroker.identity.Caller;
import dev.podbroker.session.Session;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.session.SessionKey;
import dev.podbroker.session.Shares;
import java.util.Optional;

/** Finds which session a host stands for, and whether a caller may enter it. */
public final class Entrances {

    private final SessionIndex index;
    private final Shares shares;

    /** A session that the caller may enter, as its owner or as a guest. */
    record Entrance(SessionKey key, boolean guest) {}

    public Entrances(SessionIndex index, Shares shares) {

        this.index = index;
        this.shares = shares;
    }

    /** The caller's usual session of an app need not exist yet. */
    Optional<Entrance> of(Caller caller, Site site) {
        if (site.kind() == Site.Kind.APP) {
            return Optional.of(usual(caller, site.name()));
        }
        String id = site.name();
        Session stored = index.byId(id).orElse(null);
        if (stored != null) {
            boolean guest = !stored.key().user().equals(caller.user());
            return !guest || shares.admit(stored, caller)
                    ? Optional.of(new Entrance(stored.key(), guest))
                    : Optional.empty();
        }
        String suffix = "-" + caller.user().id();
        return Optional.of(id)
                .filter(each -> each.endsWith(suffix))
                .map(each -> each.substring(0, each.length() - suffix.length()))
                .filter(AppRules::isName)
                .map(app -> usual(caller, app));
    }

    static Entrance usual(Caller caller, String app) {
        return new Entrance(new SessionKey(app, caller.user(), null), false);
    }
}
