package dev.podbroker.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podbroker.session.HomeView;
import dev.podbroker.session.SessionView;
import org.jspecify.annotations.Nullable;
import org.springframework.web.util.UriUtils;

/**
 * What a card shows of a session's coming stop and of its home, and the requests behind its lesser buttons. A request
 * that cannot be made now is null.
 *
 * @param homeNote what is being done to the home, or cannot be
 */
record Upkeep(
        boolean stopsSoon,
        @Nullable String extend,
        @Nullable String homeNote,
        @Nullable String deleteHome,
        @Nullable String deleteSession) {

    /** The usual session of an app on offer has its place on the card for good, so only its files can be deleted. */
    static Upkeep of(SessionView view, boolean offered) {
        HomeView home = view.home();
        boolean atRest = !SessionRow.isActive(view.phase()) && (home == null || !home.deleting());
        String agreed = home == null ? "" : "&home=" + encode(home.uid());
        return new Upkeep(
                view.stopsSoon(),
                view.extendableUntil() == null ? null : route(view, "extend", ""),
                home == null ? null : home.message(),
                atRest && offered && home != null ? route(view, "home", "confirm=" + encode(home.uid())) : null,
                atRest && (view.name() != null || !offered)
                        ? route(view, "record", "confirm=" + encode(view.id()) + agreed)
                        : null);
    }

    private static String route(SessionView view, String action, String query) {
        String name = view.name() == null ? "" : (query.isEmpty() ? "" : "&") + "name=" + encode(view.name());
        return "/api/v1/sessions/" + encode(view.app()) + "/" + action + "?" + query + name;
    }

    private static String encode(String text) {
        return UriUtils.encode(text, UTF_8);
    }
}
