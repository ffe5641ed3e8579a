package dev.podbroker.gateway;

import io.netty.handler.codec.http.HttpResponseStatus;

/** What the front door does with a request. */
sealed interface Decision {

    /**
     * Relay it to an instance.
     *
     * @param uri the request target as the app should see it
     * @param strippedPrefix what was cut from the front of the path, such as {@code /desktop}; empty if nothing was
     * @param sharedOrigin whether the app shares its origin with the launcher
     */
    record Relay(
            Target target, String uri, String strippedPrefix, boolean sharedOrigin, Authority authority, boolean page)
            implements Decision {}

    /** Hand it to the web layer. */
    record Pass(Visit visit) implements Decision {}

    /** Answer with a line of text, for probes and for whatever comes too early or too broken for the web layer. */
    record Answer(HttpResponseStatus status, String text) implements Decision {}
}
