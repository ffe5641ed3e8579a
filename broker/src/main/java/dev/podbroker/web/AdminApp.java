package dev.podbroker.web;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Cause;
import dev.podbroker.catalog.Options;
import dev.podbroker.crds.AppSpec;
import dev.podbroker.crds.AppStatus;
import dev.podbroker.crds.Condition;
import dev.podbroker.crds.ImageTags;
import dev.podbroker.crds.PoolStatus;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An app as admins see it. Fields are picked one by one, since a spec may hold secrets.
 *
 * @param health as in {@link AppHealth}
 * @param inUse the sessions that count against {@code maxSessions}
 */
record AdminApp(
        String name,
        String displayName,
        @Nullable String description,
        String health,
        @Nullable String reason,
        @Nullable String message,
        List<State> conditions,
        @Nullable String image,
        String revision,
        List<Listing> listings,
        List<String> domains,
        @Nullable Pool warmPool,
        long inUse,
        @Nullable Integer maxSessions,
        Roster.Counts sessions) {

    record State(
            String type,
            boolean holds,
            @Nullable String reason,
            @Nullable String message,
            @Nullable String since) {
        static State of(Condition condition) {
            return new State(
                    requireNonNullElse(condition.type, ""),
                    "True".equals(condition.status),
                    condition.reason,
                    condition.message,
                    condition.lastTransitionTime);
        }
    }

    /** @param tags how many are known */
    record Listing(String repository, int tags, @Nullable String message) {
        static Listing of(ImageTags listed) {
            return new Listing(
                    requireNonNullElse(listed.repository, ""),
                    listed.tags == null ? 0 : listed.tags.size(),
                    listed.message);
        }
    }

    record Pool(
            int size,
            int ready,
            int outdated,
            @Nullable String reason,
            @Nullable String message) {
        static Pool of(PoolStatus pool) {
            return new Pool(
                    requireNonNullElse(pool.size, 0),
                    requireNonNullElse(pool.ready, 0),
                    requireNonNullElse(pool.outdated, 0),
                    pool.reason,
                    pool.message);
        }
    }

    static AdminApp of(App app, List<AdminSession> sessions) {
        AppStatus status = requireNonNullElse(app.stored().status(), new AppStatus());
        AppHealth health = AppHealth.of(app);
        Cause cause = health.cause();
        return new AdminApp(
                app.name(),
                app.displayName(),
                app.spec().description,
                health.word(),
                cause == null ? null : cause.reason(),
                cause == null ? null : cause.message(),
                Stream.ofNullable(status.conditions)
                        .flatMap(List::stream)
                        .map(State::of)
                        .toList(),
                imageOf(app.spec()),
                app.revision(),
                Stream.ofNullable(status.images)
                        .flatMap(List::stream)
                        .map(Listing::of)
                        .toList(),
                requireNonNullElse(status.domains, List.of()),
                status.warmPool == null ? null : Pool.of(status.warmPool),
                sessions.stream().filter(AdminSession::holdsRoom).count(),
                app.spec().maxSessions,
                Roster.Counts.of(sessions));
    }

    static @Nullable String imageOf(AppSpec spec) {
        String repository = spec.defaultRepo;
        return repository == null || spec.defaultTag == null || Options.namesVersion(repository)
                ? repository
                : repository + ":" + spec.defaultTag;
    }
}
