package dev.podbroker.web;

import dev.podbroker.catalog.App;
import dev.podbroker.identity.Caller;
import dev.podbroker.session.SessionView;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One app in the launcher.
 *
 * @param obstacle why the app cannot be launched, if it cannot
 * @param tier the tier in use, or the one that Launch would use
 */
record Card(
        String app,
        Badge badge,
        @Nullable String description,
        @Nullable String obstacle,
        boolean hasOptions,
        @Nullable TierLabel tier,
        SessionRow usual,
        List<SessionRow> named) {

    static Card offered(App app, Caller caller, SessionView usual, List<SessionView> named) {
        Offer offer = Offer.of(app, caller);
        Optional<Offer.Size> size = Stream.of(usual.nodeTier(), offer.defaultTier())
                .flatMap(name ->
                        offer.nodeTiers().stream().filter(each -> each.name().equals(name)))
                .findFirst();
        return new Card(
                app.name(),
                Badge.of(app.name(), app),
                offer.description(),
                offer.message(),
                offer.leavesChoice(),
                size.map(TierLabel::of).orElse(null),
                SessionRow.of(usual, true),
                named.stream().map(view -> SessionRow.of(view, true)).toList());
    }

    /** For an app that is no longer on offer, so that what still runs of it can be stopped. */
    static Card withdrawn(@Nullable App app, SessionView usual, List<SessionView> named) {
        return new Card(
                usual.app(),
                Badge.of(usual.app(), app),
                null,
                "This app is no longer offered to you. Once stopped, it cannot be launched again.",
                false,
                null,
                SessionRow.of(usual, false),
                named.stream()
                        .filter(view -> SessionRow.isActive(view.phase()))
                        .map(view -> SessionRow.of(view, false))
                        .toList());
    }
}
