package dev.podbroker.gateway;

import dev.podbroker.catalog.Domains;
import dev.podbroker.settings.Addresses;
import org.jspecify.annotations.Nullable;

/**
 * One of the hosts that we serve.
 *
 * @param name the session's id or the app's name; empty for the launcher
 */
record Site(Kind kind, String host, String name) {
    enum Kind {
        /** The launcher at its public address, or on loopback. */
        LAUNCHER,
        /** The launcher under another name. */
        ALIAS,
        SESSION,
        /** An app's own domain, where each user reaches their usual session. */
        APP
    }

    static @Nullable Site of(String host, Addresses addresses, Domains domains) {
        String sessionId = addresses.sessionIdOf(host);
        if (sessionId != null) {
            return new Site(Kind.SESSION, host, sessionId);
        }
        if (addresses.isLauncher(host)) {
            return new Site(addresses.isAlias(host) ? Kind.ALIAS : Kind.LAUNCHER, host, "");
        }
        String app = domains.appOf(host);
        return app == null ? null : new Site(Kind.APP, host, app);
    }

    boolean isLauncher() {
        return kind == Kind.LAUNCHER || kind == Kind.ALIAS;
    }

    String origin(Addresses addresses) {
        return kind == Kind.LAUNCHER ? addresses.launcherOrigin() : addresses.originOf(host);
    }

    /** What its cookies and tickets are signed for. A domain that passes to another app honours none of the old ones. */
    String scope() {
        return host + " " + name;
    }
}
