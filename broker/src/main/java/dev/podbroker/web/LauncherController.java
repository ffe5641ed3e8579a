package dev.podbroker.web;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Catalog;
import dev.podbroker.crds.Phase;
import dev.podbroker.identity.Admins;
import dev.podbroker.identity.Caller;
import dev.podbroker.session.SessionKey;
import dev.podbroker.session.SessionView;
import dev.podbroker.session.SessionViews;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The launcher's page, and the stream that keeps its cards current. */
@Controller
final class LauncherController {
    private final Catalog catalog;
    private final SessionViews views;
    private final Admins admins;
    private final Changes changes;
    private final Pages pages;

    /** The part of the page that changes. Only admins are told of the apps that a fault hides. */
    record Board(List<Card> cards, long running, long hiddenApps) {}

    LauncherController(Catalog catalog, SessionViews views, Admins admins, Changes changes, Pages pages) {
        this.catalog = catalog;
        this.views = views;
        this.admins = admins;
        this.changes = changes;
        this.pages = pages;
    }

    @GetMapping("/")
    Mono<Void> page(@RequestAttribute(VisitFilter.CALLER) Caller caller, ServerWebExchange exchange) {
        return pages.send(exchange, 200, "launcher", Map.of("board", boardOf(caller)));
    }

    @GetMapping("/_broker/board")
    Mono<Void> events(@RequestAttribute(VisitFilter.CALLER) Caller caller, ServerWebExchange exchange) {
        Flux<String> fragments = changes.of(caller.user(), () -> boardOf(caller))
                .concatMap(board -> pages.render("board", Map.of("board", board, "admin", admins.include(caller))));
        return changes.stream(exchange, caller.user(), fragments);
    }

    private Board boardOf(Caller caller) {
        List<SessionView> sessions = views.of(caller.user());
        Map<String, Card> cards = new LinkedHashMap<>();
        for (App app : catalog.offeredTo(caller)) {
            cards.put(app.name(), Card.offered(app, caller, usual(caller, app.name()), named(sessions, app.name())));
        }
        for (SessionView session : sessions) {
            if (SessionRow.isActive(session.phase())) {
                cards.computeIfAbsent(
                        session.app(),
                        app -> Card.withdrawn(
                                catalog.find(app).orElse(null), usual(caller, app), named(sessions, app)));
            }
        }
        long running =
                sessions.stream().filter(view -> view.phase() == Phase.RUNNING).count();
        long hidden = admins.include(caller)
                ? catalog.all().stream().filter(app -> app.fault().isPresent()).count()
                : 0;
        return new Board(List.copyOf(cards.values()), running, hidden);
    }

    private SessionView usual(Caller caller, String app) {
        return views.of(new SessionKey(app, caller.user(), null));
    }

    private static List<SessionView> named(List<SessionView> sessions, String app) {
        return sessions.stream()
                .filter(view -> view.app().equals(app) && view.name() != null)
                .sorted(Comparator.comparing(view -> requireNonNullElse(view.name(), "")))
                .toList();
    }
}
