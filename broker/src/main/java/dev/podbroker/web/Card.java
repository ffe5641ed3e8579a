package dev.podbroker.web;

import dev.podbroker.catalog.App;
import dev.podbroker.identity.Caller;
import dev.podbroker.session.SessionView;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One app in the launcher. Its public methods are for the templates.
 *
 * @param obstacle why the app cannot be launched, if it cannot
 * @param tiers those that the caller may use
 */
record Card(
        String app,
        Badge badge,
        @Nullable String description,
        @Nullable String category,
        @Nullable String obstacle,
        boolean hasOptions,
        List<TierLabel> tiers,
        @Nullable String defaultTier,
        SessionRow usual,
        List<SessionRow> named) {

    static Card offered(App app, Caller caller, SessionView usual, List<SessionView> named) {
        Offer offer = Offer.of(app, caller);
        String category = offer.metadata().get("category");
        return new Card(
                app.name(),
                Badge.of(app.name(), app),
                offer.description(),
                category == null || category.isBlank() ? null : category.strip(),
                offer.message(),
                offer.leavesChoice(),
                offer.nodeTiers().stream().map(TierLabel::of).toList(),
                offer.defaultTier(),
                SessionRow.of(usual, true),
                named.stream().map(view -> SessionRow.of(view, true)).toList());
    }

    /** For an app that is no longer on offer, so that what still runs of it can be stopped. */
    static Card withdrawn(@Nullable App app, SessionView usual, List<SessionView> named) {
        return new Card(
                usual.app(),
                Badge.of(usual.app(), app),
                null,
                null,
                "This app is no longer offered to you. Once stopped, it cannot be launched again.",
                false,
                List.of(),
                null,
                SessionRow.of(usual, false),
                named.stream()
                        .filter(view -> SessionRow.isActive(view.phase()))
                        .map(view -> SessionRow.of(view, false))
                        .toList());
    }

    /** Whether it stands among the user's sessions, and not in the catalog. */
    boolean inUse() {
        return !named.isEmpty() || usual.standing() != SessionRow.Standing.STOPPED;
    }

    /** That of its liveliest session. */
    SessionRow.Standing standing() {
        return named.stream()
                .map(SessionRow::standing)
                .reduce(usual.standing(), (one, other) -> one.compareTo(other) < 0 ? one : other);
    }

    /** The tier in use, or the one that Launch would use. */
    public @Nullable TierLabel tierOf(SessionRow row) {
        return Stream.of(row.nodeTier(), defaultTier)
                .flatMap(name -> tiers.stream().filter(tier -> tier.name().equals(name)))
                .findFirst()
                .orElse(null);
    }

    public String titleOf(SessionRow row) {
        return row.name() == null ? badge.title() : row.name() + " (" + badge.title() + ")";
    }

    /** What a search looks in. */
    public String words() {
        return Stream.concat(
                        Stream.of(app, badge.title(), description, category),
                        named.stream().map(SessionRow::name))
                .filter(Objects::nonNull)
                .collect(Collectors.joining(" "));
    }
}
