package dev.podbroker.controller;

import dev.podbroker.catalog.App;
import dev.podbroker.identity.Caller;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Session;
import dev.podbroker.settings.Addresses;
import dev.podbroker.usage.Funds;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * All that a plan for one session rests on.
 *
 * @param app null if there is no such app
 * @param instance null if the session has none
 * @param answering whether the instance has answered the controller's own probe
 * @param reading what the instance's idle probe has told; null before its first attempt is over
 * @param watchingSince when this controller took over, or the app's idle time-out last changed
 */
record Facts(
        Session session,
        @Nullable App app,
        Caller owner,
        @Nullable Instance instance,
        boolean answering,
        @Nullable Reading reading,
        Funds funds,
        Addresses addresses,
        Instant watchingSince,
        Instant now) {}
