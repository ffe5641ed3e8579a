package dev.podbroker.web;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Catalog;
import dev.podbroker.catalog.Snapshots;
import dev.podbroker.logs.AppHistory;
import dev.podbroker.store.Revision;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** An app's revisions. Its page fetches them apart, since they take a call to the controller. */
@Controller
final class AdminRevisionsController {
    private final Catalog catalog;
    private final AppHistory history;
    private final Roster roster;
    private final AdminPages console;

    /**
     * @param changed the fields in which it differs from the one before. Their values may be secret
     * @param sessions how many run it now
     */
    record Row(
            String id,
            long number,
            String createdAt,
            boolean current,
            @Nullable String image,
            List<String> changed,
            long sessions) {}

    AdminRevisionsController(Catalog catalog, AppHistory history, Roster roster, AdminPages console) {
        this.catalog = catalog;
        this.history = history;
        this.roster = roster;
        this.console = console;
    }

    @GetMapping(AdminFilter.PAGES + "/apps/{app}/revisions")
    Mono<Void> part(@PathVariable("app") String name, ServerWebExchange exchange) {
        return read(name).flatMap(rows -> console.page(exchange, "admin-revisions", rows));
    }

    @GetMapping(AdminFilter.API + "/apps/{app}/revisions")
    Mono<Void> list(@PathVariable("app") String name, ServerWebExchange exchange) {
        return read(name).flatMap(rows -> console.json(exchange, rows));
    }

    private Mono<Supplier<Map<String, Object>>> read(String name) {
        App app = AdminAppsController.require(catalog, name);
        return history.of(name).map(revisions -> () -> Map.of("items", latestFirst(app, revisions)));
    }

    private List<Row> latestFirst(App app, List<Revision> revisions) {
        Map<String, Long> running = roster.all().stream()
                .filter(session -> session.app().equals(app.name()) && session.holdsRoom())
                .map(AdminSession::revision)
                .filter(Objects::nonNull)
                .collect(Collectors.groupingBy(Function.identity(), Collectors.counting()));
        List<Row> rows = new ArrayList<>();
        for (int i = revisions.size() - 1; i >= 0; i--) {
            Revision revision = revisions.get(i);
            rows.add(new Row(
                    revision.id(),
                    revision.number(),
                    revision.createdAt().toString(),
                    revision.id().equals(app.revision()),
                    AdminApp.imageOf(revision.spec()),
                    i == 0
                            ? List.of()
                            : Snapshots.differences(revisions.get(i - 1).spec(), revision.spec()),
                    running.getOrDefault(revision.id(), 0L)));
        }
        return rows;
    }
}
