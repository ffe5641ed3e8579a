package dev.podbroker.homes;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a purge and its dry run are asked, and what they answer. */
public final class Purge {
    /** So many fit in a request's body, and can be looked over. */
    public static final int MOST_HOMES = 500;

    /**
     * Who asks for which homes.
     *
     * @param client for the audit log, like {@code via}
     * @param confirm of the dry run; null for a dry run
     */
    public record Request(
            String admin,
            @Nullable String client,
            @Nullable String via,
            Set<String> uids,
            @Nullable String confirm) {}

    /**
     * What a purge would do.
     *
     * @param items those that it would delete
     * @param confirm lets this admin purge exactly {@code items}; null if there are none
     */
    public record DryRun(
            List<HomeRow> items,
            long bytes,
            List<Outcome> kept,
            @Nullable String confirm) {}

    /** What has become of each home that was named. */
    public record Report(List<Outcome> items) {}

    /**
     * What became of one home.
     *
     * @param outcome {@code deleted}, {@code gone}, {@code inUse}, {@code used}, {@code failed} or {@code notTried}
     */
    public record Outcome(String uid, @Nullable String location, String outcome, String detail) {}

    private Purge() {}
}
