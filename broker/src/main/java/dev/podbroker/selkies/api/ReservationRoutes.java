package dev.podbroker.selkies.api;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Choices;
import dev.podbroker.catalog.ImageRules;
import dev.podbroker.catalog.Options;
import dev.podbroker.catalog.Param;
import dev.podbroker.crds.Phase;
import dev.podbroker.facade.Facade;
import dev.podbroker.identity.Caller;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** {@code /reservation-broker/}, for users. */
final class ReservationRoutes {
    /** The reason of a session whose pool has no pod to give. */
    private static final String POOL_EMPTY = "PoolEmpty";

    private final SelkiesApi.Parts parts;
    private final Apps apps;
    private final Sessions sessions;
    private final AppCookies cookies;

    ReservationRoutes(SelkiesApi.Parts parts, Apps apps, Sessions sessions) {
        this.parts = parts;
        this.apps = apps;
        this.sessions = sessions;
        this.cookies = new AppCookies(parts.addresses());
    }

    CompletableFuture<Facade.Reply> answer(Request request, @Nullable Caller caller) {
        App app = apps.requirePool(request.app());
        if (caller == null) {
            throw new ApiException(
                    401, "nobody is signed in. " + parts.gate().signIn().advice());
        }
        Apps.requireAccess(app, caller);
        if (request.rest().equals("config")) {
            request.requireGet();
            return Envelopes.now(
                    Configs.show(app, "", Options.defaults(app), Choices.NONE, ImageRules.tags(app, Choices.NONE)));
        }
        if (!request.rest().isEmpty()) {
            throw ApiException.notFound();
        }
        Sighting seen = sessions.look(Sessions.keyOf(app, caller));
        return switch (request.method()) {
            case "GET" -> Envelopes.now(cookies.setIfReady(status(seen), app, seen));
            case "POST" -> claim(request, app, caller, seen);
            case "DELETE" ->
                sessions.stop(request, app, caller).thenApply(stopped -> Envelopes.message(200, "shutdown"));
            default -> throw ApiException.allowOnly("GET, POST, DELETE");
        };
    }

    static Facade.Reply status(Sighting seen) {
        return Envelopes.message(seen.state().httpStatus(), seen.state().word());
    }

    private CompletableFuture<Facade.Reply> claim(Request request, App app, Caller caller, Sighting before) {
        Optional<String> held = heldPod(before);
        if (held.isPresent()) {
            return Envelopes.now(Envelopes.message(200, "pod for " + caller.user() + ": " + held.get()));
        }
        Choices choices = claimParams(request, app, caller);
        if (app.spec().bundle != null && parts.bundles().freePods(app.name()) == 0) {
            return Envelopes.now(noPod(app));
        }
        boolean askedBefore = before.state() == Sighting.State.WAITING;
        return sessions.launch(
                        request,
                        app,
                        caller,
                        choices,
                        seen -> POOL_EMPTY.equals(seen.view().reason()))
                .thenCompose(seen -> {
                    if (seen.view().phase() == Phase.FAILED) {
                        throw new ApiException(
                                500, requireNonNullElse(seen.view().message(), "the claim failed"));
                    }
                    Optional<String> pod = heldPod(seen);
                    if (pod.isPresent() || askedBefore) {
                        return Envelopes.now(pod.map(name -> Envelopes.message(200, "assigned pod: " + name))
                                .orElseGet(() -> noPod(app)));
                    }
                    // Whoever is told that there is no pod must not be given one later.
                    return sessions.stop(request, app, caller).thenApply(withdrawn -> noPod(app));
                });
    }

    /** A claim has the params that it names, and none that an earlier one did. */
    private Choices claimParams(Request request, App app, Caller caller) {
        List<String> writable = requireNonNullElse(app.spec().userWritableParams, List.of());
        Set<String> earlier = sessions.choices(app, caller).params().keySet();
        Map<String, String> params = new HashMap<>();
        for (Param param : app.params()) {
            if (writable.contains(param.name())) {
                request.param(param.name())
                        .or(() -> Optional.of(param.defaultValue()).filter(unused -> earlier.contains(param.name())))
                        .ifPresent(value -> params.put(param.name(), value));
            }
        }
        return new Choices(null, null, null, params);
    }

    private static Optional<String> heldPod(Sighting seen) {
        return seen.hasInstance() ? seen.podName() : Optional.empty();
    }

    private static Facade.Reply noPod(App app) {
        return Envelopes.message(404, "no pod of " + app.name() + " is available");
    }
}
