package dev.podbroker.session;

import dev.podbroker.crds.Phase;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A session as its owner sees it, in the API and on pages.
 *
 * @param name null for the user's usual session of the app
 * @param queuePosition while Queued; 1 is next
 * @param newRevision what the next start takes, if the session runs another
 * @param nodeTier the tier in use or, when nothing runs, the one chosen
 */
public record SessionView(
        String app,
        @Nullable String name,
        String id,
        Phase phase,
        @Nullable String reason,
        @Nullable String message,
        String url,
        @Nullable String stopsAt,
        @Nullable String stopReason,
        boolean stopsSoon,
        @Nullable String extendableUntil,
        @Nullable HomeView home,
        @Nullable Integer queuePosition,
        @Nullable String revision,
        @Nullable String newRevision,
        @Nullable String nodeTier,
        @Nullable String imageTag,
        Map<String, String> params) {}
