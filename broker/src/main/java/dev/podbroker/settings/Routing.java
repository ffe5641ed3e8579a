package dev.podbroker.settings;

/** How sessions are told apart in a URL. */
public enum Routing {
    /** Each session is at {@code /<app>/} on the launcher's host. */
    PATH,
    /** Each session has an origin of its own. */
    HOST
}
