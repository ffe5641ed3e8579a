package dev.podbroker.web;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Catalog;
import dev.podbroker.catalog.Refusal;
import dev.podbroker.crds.Phase;
import dev.podbroker.identity.Caller;
import dev.podbroker.session.Admission;
import dev.podbroker.session.SessionKey;
import dev.podbroker.session.SessionViews;
import dev.podbroker.session.TurnCredentials;
import dev.podbroker.settings.BrokerSettings;
import java.time.Clock;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Gives the owner of a running session TURN credentials, for the browser's end of a WebRTC connection. */
@Controller
final class TurnController {
    static final String OWN_PATH = "/_broker/session/turn";

    private final TurnCredentials turn;
    private final Catalog catalog;
    private final SessionViews views;
    private final Clock clock;

    TurnController(BrokerSettings settings, Catalog catalog, SessionViews views, Clock clock) {
        this.turn = new TurnCredentials(settings.turn());
        this.catalog = catalog;
        this.views = views;
        this.clock = clock;
    }

    @GetMapping("/api/v1/sessions/{app}/turn")
    Mono<Void> onLauncher(
            @RequestAttribute(VisitFilter.CALLER) Caller caller, @PathVariable String app, ServerWebExchange exchange) {
        return mint(exchange, caller, Links.keyOf(exchange, caller, app));
    }

    @GetMapping(OWN_PATH)
    Mono<Void> onOwnHost(
            @RequestAttribute(VisitFilter.CALLER) Caller caller,
            @RequestAttribute(VisitFilter.SESSION) SessionKey key,
            ServerWebExchange exchange) {
        return mint(exchange, caller, key);
    }

    private Mono<Void> mint(ServerWebExchange exchange, Caller caller, SessionKey key) {
        if (!key.user().equals(caller.user())) {
            throw new Failure(403, "NotYourSession", "Only a session's owner gets TURN credentials.");
        }
        App app = catalog.find(key.app()).orElseThrow(() -> Failure.of(Refusal.noSuchApp(key.app())));
        Admission.ofAccess(app, caller).ifPresent(refusal -> {
            throw Failure.of(refusal);
        });
        if (!turn.offeredTo(app.spec())) {
            throw new Failure(
                    404,
                    "NoTurnServer",
                    turn.settings().enabled()
                            ? "This app does not use the TURN server. See its container.turn."
                            : "This broker has no TURN server. See its broker.turn settings.");
        }
        if (views.of(key).phase() != Phase.RUNNING) {
            throw new Failure(409, "NotRunning", "Only a running session gets TURN credentials.");
        }
        return Replies.json(exchange, turn.mint(key.id(), clock.instant()));
    }
}
