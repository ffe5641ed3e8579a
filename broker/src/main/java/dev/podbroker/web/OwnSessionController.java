package dev.podbroker.web;

import dev.podbroker.catalog.Choices;
import dev.podbroker.identity.Caller;
import dev.podbroker.session.SessionKey;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** The part of the API that a session's own host has, for the progress page shown there. */
@Controller
final class OwnSessionController {
    static final String PATH = "/_broker/session";
    static final String EVENTS_PATH = PATH + "/events";
    static final String EXTEND_PATH = PATH + "/extend";

    private final SessionActions actions;

    OwnSessionController(SessionActions actions) {
        this.actions = actions;
    }

    static boolean serves(String path) {
        return path.equals(PATH)
                || path.equals(EVENTS_PATH)
                || path.equals(EXTEND_PATH)
                || path.equals(TurnController.OWN_PATH);
    }

    @GetMapping(PATH)
    Mono<Void> get(
            @RequestAttribute(VisitFilter.CALLER) Caller caller,
            @RequestAttribute(VisitFilter.SESSION) SessionKey key,
            ServerWebExchange exchange) {
        return actions.get(exchange, caller, key);
    }

    /** The app's own scripts can call this, and must not be able to pick a dearer tier or another image. */
    @PutMapping(PATH)
    Mono<Void> launch(
            @RequestAttribute(VisitFilter.CALLER) Caller caller,
            @RequestAttribute(VisitFilter.SESSION) SessionKey key,
            ServerWebExchange exchange) {
        return LaunchBody.read(exchange.getRequest())
                .flatMap(choices -> choices.equals(Choices.NONE)
                        ? actions.launch(exchange, caller, key, choices)
                        : Mono.error(new Failure(
                                400,
                                "OptionsNotTaken",
                                "Options are chosen in the launcher, not on a session's host.")));
    }

    @DeleteMapping(PATH)
    Mono<Void> stop(
            @RequestAttribute(VisitFilter.CALLER) Caller caller,
            @RequestAttribute(VisitFilter.SESSION) SessionKey key,
            ServerWebExchange exchange) {
        return actions.stop(exchange, caller, key);
    }

    @GetMapping(EVENTS_PATH)
    Mono<Void> events(
            @RequestAttribute(VisitFilter.CALLER) Caller caller,
            @RequestAttribute(VisitFilter.SESSION) SessionKey key,
            ServerWebExchange exchange) {
        return actions.events(exchange, caller, key);
    }
}
