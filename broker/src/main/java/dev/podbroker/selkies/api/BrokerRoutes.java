package dev.podbroker.selkies.api;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Choices;
import dev.podbroker.catalog.ImageRules;
import dev.podbroker.catalog.Options;
import dev.podbroker.crds.Phase;
import dev.podbroker.facade.Facade;
import dev.podbroker.identity.Caller;
import dev.podbroker.session.SessionKey;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** {@code /broker/}, for users. */
final class BrokerRoutes {
    private final SelkiesApi.Parts parts;
    private final Apps apps;
    private final Sessions sessions;
    private final AppCookies cookies;
    private final Redirects redirects;

    BrokerRoutes(SelkiesApi.Parts parts, Apps apps, Sessions sessions) {
        this.parts = parts;
        this.apps = apps;
        this.sessions = sessions;
        this.cookies = new AppCookies(parts.addresses());
        this.redirects = new Redirects(parts.addresses(), parts.domains());
    }

    CompletableFuture<Facade.Reply> answer(Request request, @Nullable Caller signedIn) {
        if (request.app().isEmpty() && request.rest().isEmpty()) {
            request.requireGet();
            return Envelopes.now(apps.list(require(signedIn)));
        }
        App app = apps.require(request.app());
        if (Apps.isPool(app)) {
            throw ApiException.movedToPools(app);
        }
        Caller caller = require(signedIn);
        Apps.requireAccess(app, caller);
        return switch (request.rest()) {
            case "" -> onApp(request, app, caller);
            case "config" -> onConfig(request, app, caller);
            case "session" -> {
                request.requireGet();
                yield Envelopes.now(Envelopes.session(sessions.look(Sessions.keyOf(app, caller)), false));
            }
            default -> throw ApiException.notFound();
        };
    }

    private CompletableFuture<Facade.Reply> onApp(Request request, App app, Caller caller) {
        return switch (request.method()) {
            case "GET" -> Envelopes.now(status(request, app, Sessions.keyOf(app, caller)));
            case "POST" -> launch(request, app, caller);
            case "DELETE" ->
                sessions.stop(request, app, caller)
                        .thenApply(stopped -> cookies.expire(Envelopes.message(202, "terminating"), app));
            default -> throw ApiException.allowOnly("GET, POST, DELETE");
        };
    }

    private Facade.Reply status(Request request, App app, SessionKey key) {
        Sighting seen = sessions.look(key);
        Facade.Reply reply = cookies.setIfReady(Envelopes.status(seen), app, seen);
        return request.param("r")
                .filter(target -> !target.isEmpty())
                .map(target -> new Facade.Reply(307, reply.headers(), reply.body())
                        .with("Location", redirects.require(target, app, key)))
                .orElse(reply);
    }

    private CompletableFuture<Facade.Reply> launch(Request request, App app, Caller caller) {
        int status = sessions.look(Sessions.keyOf(app, caller)).hasInstance() ? 201 : 202;
        return sessions.launch(request, app, caller, Choices.NONE, seen -> false)
                .thenApply(seen -> seen.view().phase() == Phase.FAILED
                        ? Envelopes.message(500, requireNonNullElse(seen.view().message(), "the launch failed"))
                        : cookies.set(Envelopes.message(status, "created"), app));
    }

    private CompletableFuture<Facade.Reply> onConfig(Request request, App app, Caller caller) {
        Choices saved = sessions.choices(app, caller);
        Options current = Options.of(app, caller, saved);
        if (request.method().equals("GET")) {
            return Envelopes.now(
                    Configs.show(app, caller.user().address(), current, saved, ImageRules.tags(app, saved)));
        }
        if (!request.method().equals("POST")) {
            throw ApiException.allowOnly("GET, POST");
        }
        if (Boolean.TRUE.equals(app.spec().disableOptions)) {
            throw new ApiException(400, "this app has no options that users may change");
        }
        return sessions.choose(request, app, caller, Configs.changes(request.call(), app, current, saved))
                .thenApply(chosen -> Envelopes.message(200, "user config updated"));
    }

    private Caller require(@Nullable Caller caller) {
        if (caller == null) {
            throw new ApiException(
                    400, "nobody is signed in. " + parts.gate().signIn().advice());
        }
        return caller;
    }
}
