package dev.podbroker.web;

import dev.podbroker.catalog.Catalog;
import dev.podbroker.identity.Caller;
import dev.podbroker.session.SessionViews;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** The JSON API, on the launcher's host. */
@Controller
@RequestMapping("/api/v1")
final class ApiController {
    private final Catalog catalog;
    private final SessionViews views;
    private final SessionActions actions;

    ApiController(Catalog catalog, SessionViews views, SessionActions actions) {
        this.catalog = catalog;
        this.views = views;
        this.actions = actions;
    }

    @GetMapping("/apps")
    Mono<Void> apps(@RequestAttribute(VisitFilter.CALLER) Caller caller, ServerWebExchange exchange) {
        List<Offer> offers = catalog.offeredTo(caller).stream()
                .map(app -> Offer.of(app, caller))
                .toList();
        return Replies.json(exchange, Map.of("items", offers));
    }

    @GetMapping("/sessions")
    Mono<Void> sessions(@RequestAttribute(VisitFilter.CALLER) Caller caller, ServerWebExchange exchange) {
        return Replies.json(exchange, Map.of("items", views.of(caller.user())));
    }

    @GetMapping("/sessions/{app}")
    Mono<Void> get(
            @RequestAttribute(VisitFilter.CALLER) Caller caller, @PathVariable String app, ServerWebExchange exchange) {
        return actions.get(exchange, caller, Links.keyOf(exchange, caller, app));
    }

    @PutMapping("/sessions/{app}")
    Mono<Void> launch(
            @RequestAttribute(VisitFilter.CALLER) Caller caller, @PathVariable String app, ServerWebExchange exchange) {
        return LaunchBody.read(exchange.getRequest())
                .flatMap(choices -> actions.launch(exchange, caller, Links.keyOf(exchange, caller, app), choices));
    }

    @PostMapping("/sessions/{app}/restart")
    Mono<Void> restart(
            @RequestAttribute(VisitFilter.CALLER) Caller caller, @PathVariable String app, ServerWebExchange exchange) {
        return LaunchBody.read(exchange.getRequest())
                .flatMap(choices -> actions.restart(exchange, caller, Links.keyOf(exchange, caller, app), choices));
    }

    @DeleteMapping("/sessions/{app}")
    Mono<Void> stop(
            @RequestAttribute(VisitFilter.CALLER) Caller caller, @PathVariable String app, ServerWebExchange exchange) {
        return actions.stop(exchange, caller, Links.keyOf(exchange, caller, app));
    }

    @GetMapping("/sessions/{app}/events")
    Mono<Void> events(
            @RequestAttribute(VisitFilter.CALLER) Caller caller, @PathVariable String app, ServerWebExchange exchange) {
        return actions.events(exchange, caller, Links.keyOf(exchange, caller, app));
    }
}
