package dev.podbroker.session;

import dev.podbroker.catalog.AccessRule.Verdict;
import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Cause;
import dev.podbroker.catalog.Choices;
import dev.podbroker.catalog.Options;
import dev.podbroker.catalog.Refusal;
import dev.podbroker.catalog.Refusal.Kind;
import dev.podbroker.identity.Caller;
import dev.podbroker.settings.Routing;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The checks on a launch. The API and the controller both use them, so a click and kubectl fare alike. */
public final class Admission {
    private static final int LONGEST_SESSION_NAME = 63;

    private static final Cause SUSPENDED =
            new Cause("Suspended", "An admin has closed this account. Its files are kept.");

    private Admission() {}

    /** Why the caller may not reach the app at all. */
    public static Optional<Refusal> ofAccess(App app, Caller caller) {
        if (caller.suspended()) {
            return Optional.of(new Refusal(Kind.FORBIDDEN, SUSPENDED, null));
        }
        return switch (app.access().judge(caller)) {
            case ALLOWED -> Optional.empty();
            case EXCLUDED ->
                Optional.of(new Refusal(
                        Kind.FORBIDDEN,
                        "NotAuthorized",
                        caller.user() + " is not among the users of " + app.name() + "."));
            case UNCONFIRMED ->
                Optional.of(new Refusal(
                        Kind.FORBIDDEN,
                        "GroupsStale",
                        "The groups of " + caller.user() + " have not been confirmed for too long. They must sign in"
                                + " again in a browser."));
            case UNDECIDED ->
                Optional.of(new Refusal(
                        Kind.FORBIDDEN,
                        "InvalidAccessRule",
                        "The access rule of " + app.name() + " is empty or broken, so the app is closed to all."
                                + " An admin finds the cause in the app's status."));
        };
    }

    /** Why a new instance may not be started. */
    public static Optional<Refusal> ofLaunch(
            @Nullable App app, SessionKey key, Caller caller, Choices choices, Routing routing) {
        if (app == null) {
            return Optional.of(Refusal.noSuchApp(key.app()));
        }
        return ofApp(app, caller)
                .or(() -> ofName(key.name(), routing))
                .or(() -> Options.objections(app, caller, choices).stream().findFirst());
    }

    /** Why the app, even if it is sound, is not offered to the caller. */
    public static Optional<Refusal> ofOffer(App app, Caller caller) {
        return ofAccess(app, caller)
                .or(() -> app.disabled()
                        ? Optional.of(new Refusal(Kind.FORBIDDEN, "AppDisabled", app.name() + " is disabled."))
                        : Optional.empty());
    }

    /** Why the caller may not launch the app, whatever they choose. */
    static Optional<Refusal> ofApp(App app, Caller caller) {
        return ofOffer(app, caller).or(() -> app.fault().map(cause -> new Refusal(Kind.CONFLICT, cause, null)));
    }

    /** Why a session that has been admitted must end. Only a deleted app, a suspension or a sound rule is cause for that. */
    public static Optional<Cause> ofRunning(@Nullable App app, Caller caller, @Nullable String tier) {
        if (app == null) {
            return Optional.of(new Cause("AppDeleted", "The app has been removed. Your files are kept."));
        }
        if (caller.suspended()) {
            return Optional.of(SUSPENDED);
        }
        boolean excluded = app.access().judge(caller) == Verdict.EXCLUDED
                || app.tier(tier)
                        .filter(each -> each.judge(caller) == Verdict.EXCLUDED)
                        .isPresent();
        return excluded
                ? Optional.of(new Cause("AccessLost", "You may no longer use this app or tier. Your files are kept."))
                : Optional.empty();
    }

    private static Optional<Refusal> ofName(@Nullable String name, Routing routing) {
        if (name == null) {
            return Optional.empty();
        }
        if (routing == Routing.PATH) {
            return Optional.of(new Refusal(
                    Kind.INVALID,
                    "NamedSessionsOff",
                    "Named sessions need host routing, and this broker routes by path."));
        }
        return name.length() > LONGEST_SESSION_NAME
                        || name.isBlank()
                        || name.chars().anyMatch(Character::isISOControl)
                ? Optional.of(new Refusal(
                        Kind.INVALID,
                        "InvalidSessionName",
                        "A session's name is one line of at most " + LONGEST_SESSION_NAME + " characters."))
                : Optional.empty();
    }
}
