package dev.podbroker.web;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Catalog;
import dev.podbroker.catalog.Tier;
import dev.podbroker.crds.Phase;
import dev.podbroker.logs.Inspector;
import dev.podbroker.logs.SessionEvent;
import dev.podbroker.session.Session;
import dev.podbroker.session.SessionKey;
import dev.podbroker.session.SessionViews;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Everybody's sessions in the console and the API: the list, and each one's own page. */
@Controller
final class AdminSessionsController {
    private static final int USUAL_ROWS = 50;

    /** A live page is rendered anew on each change. */
    private static final int MOST_ROWS = 200;

    private final Roster roster;
    private final Catalog catalog;
    private final SessionViews views;
    private final Inspector inspector;
    private final Readings readings;
    private final AdminPages console;

    AdminSessionsController(
            Roster roster,
            Catalog catalog,
            SessionViews views,
            Inspector inspector,
            Readings readings,
            AdminPages console) {
        this.roster = roster;
        this.catalog = catalog;
        this.views = views;
        this.inspector = inspector;
        this.readings = readings;
        this.console = console;
    }

    @GetMapping(AdminFilter.PAGES)
    Mono<Void> page(ServerWebExchange exchange) {
        ListAddress address = ListAddress.of(exchange);
        SessionFilter filter = new SessionFilter(address);
        Paging paging = Paging.of(address.query(), USUAL_ROWS, MOST_ROWS);
        return console.page(exchange, "admin-sessions", () -> {
            List<AdminSession> all = roster.all();
            List<AdminSession> found = filter.select(all);
            Map<String, Badge> apps = new TreeMap<>();
            Stream.concat(catalog.all().stream().map(App::name), all.stream().map(AdminSession::app))
                    .forEach(name -> apps.computeIfAbsent(name, this::badgeOf));
            return Map.of(
                    "address", address,
                    "part", paging.cutOrLast(found),
                    "counts", Roster.Counts.of(filter.inAnyPhase(all)),
                    "stoppable", found.stream().filter(AdminSession::stoppable).count(),
                    "anySession", !all.isEmpty(),
                    "apps", apps,
                    "tiers", tierNames(address.get("tier")),
                    "phases", SessionFilter.PHASES.stream().map(Phase::label).toList(),
                    "troubled",
                            catalog.all().stream()
                                    .filter(app -> AppHealth.of(app).troubled())
                                    .count());
        });
    }

    @GetMapping(AdminFilter.API + "/sessions")
    Mono<Void> list(ServerWebExchange exchange) {
        ListAddress address = ListAddress.of(exchange).takingOnly(SessionFilter.PARAMETERS);
        SessionFilter filter = new SessionFilter(address);
        Paging paging = Paging.of(address.query(), USUAL_ROWS, Paging.LARGEST);
        return console.json(exchange, () -> paging.cut(filter.select(roster.all())));
    }

    @GetMapping(AdminFilter.API + "/sessions/{id}")
    Mono<Void> one(@PathVariable String id, ServerWebExchange exchange) {
        return Replies.json(exchange, roster.of(roster.require(id)));
    }

    @GetMapping(AdminFilter.PAGES + "/sessions/{id}")
    Mono<Void> details(@PathVariable String id, ServerWebExchange exchange) {
        return console.page(exchange, "admin-session", () -> {
            Session session = roster.require(id);
            AdminSession row = roster.of(session);
            if (!row.output().isEmpty()) {
                readings.record(exchange, session.key());
            }
            return Map.of(
                    "row", row,
                    "view", views.of(session),
                    "badge", badgeOf(session.key().app()),
                    "appExists", catalog.find(session.key().app()).isPresent(),
                    "probeFailure", requireNonNullElse(session.status().probeFailure, ""));
        });
    }

    /** A part of the session's page that is fetched apart, since it takes a call to the controller. */
    @GetMapping(AdminFilter.PAGES + "/sessions/{id}/history")
    Mono<Void> history(@PathVariable String id, ServerWebExchange exchange) {
        return eventsOf(id, exchange).flatMap(events -> {
            List<SessionEvent> latestFirst = new ArrayList<>(events);
            Collections.reverse(latestFirst);
            return console.page(exchange, "admin-events", () -> Map.of("events", latestFirst));
        });
    }

    @GetMapping(AdminFilter.API + "/sessions/{id}/events")
    Mono<Void> events(@PathVariable String id, ServerWebExchange exchange) {
        return eventsOf(id, exchange).flatMap(events -> Replies.json(exchange, Map.of("items", events)));
    }

    private Mono<List<SessionEvent>> eventsOf(String id, ServerWebExchange exchange) {
        SessionKey key = roster.require(id).key();
        readings.record(exchange, key);
        return inspector.events(key);
    }

    private Badge badgeOf(String app) {
        return Badge.of(app, catalog.find(app).orElse(null));
    }

    private Set<String> tierNames(String chosen) {
        return Stream.concat(
                        catalog.all().stream()
                                .flatMap(app -> app.tiers().stream())
                                .map(Tier::name),
                        Stream.of(chosen))
                .filter(name -> !name.isEmpty())
                .collect(Collectors.toCollection(TreeSet::new));
    }
}
