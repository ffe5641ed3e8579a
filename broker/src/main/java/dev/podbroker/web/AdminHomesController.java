package dev.podbroker.web;

import dev.podbroker.catalog.Catalog;
import dev.podbroker.catalog.Durations;
import dev.podbroker.catalog.RefusedException;
import dev.podbroker.homes.AdminHomes;
import dev.podbroker.homes.HomeQuery;
import dev.podbroker.homes.HomeRow;
import dev.podbroker.homes.Purge;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Everybody's homes in the console and the API. */
@Controller
final class AdminHomesController {
    private static final int USUAL_ROWS = 50;
    private static final List<String> PARAMETERS =
            List.of("q", "user", "app", "state", "unusedFor", "sort", "page", "pageSize");
    private static final Map<String, HomeQuery.Order> ORDERS = new TreeMap<>(Map.of(
            "user", HomeQuery.Order.USER,
            "app", HomeQuery.Order.APP,
            "size", HomeQuery.Order.SIZE,
            "usedAt", HomeQuery.Order.USED_AT));

    private final AdminHomes homes;
    private final Catalog catalog;
    private final AdminPages console;
    private final Clock clock;

    AdminHomesController(AdminHomes homes, Catalog catalog, AdminPages console, Clock clock) {
        this.homes = homes;
        this.catalog = catalog;
        this.console = console;
        this.clock = clock;
    }

    /** Reading every claim is too much work to repeat each second, so the list is as it was when it was asked for. */
    @GetMapping(AdminFilter.PAGES + "/homes")
    Mono<Void> page(ServerWebExchange exchange) {
        ListAddress address = ListAddress.of(exchange);
        return model(address, queryOf(address, Purge.MOST_HOMES))
                .onErrorResume(
                        RefusedException.class,
                        refused -> Mono.just(Map.of(
                                "address",
                                address,
                                "fault",
                                refused.refusal().cause().message(),
                                "apps",
                                Map.of())))
                .flatMap(model -> console.page(exchange, "admin-homes", () -> model));
    }

    @GetMapping(AdminFilter.API + "/homes")
    Mono<Void> list(ServerWebExchange exchange) {
        HomeQuery query = queryOf(ListAddress.of(exchange).takingOnly(PARAMETERS), Paging.LARGEST);
        return homes.list(query)
                .flatMap(found -> console.json(
                        exchange,
                        () -> Map.of(
                                "items", found.items(),
                                "total", found.total(),
                                "bytes", found.bytes(),
                                "page", query.page(),
                                "pageSize", query.pageSize())));
    }

    private Mono<Map<String, Object>> model(ListAddress address, HomeQuery query) {
        return homes.list(query).flatMap(found -> {
            Paging.Part<HomeRow> part = new Paging.Part<>(found.items(), found.total(), query.page(), query.pageSize());
            if (query.page() > part.pages()) {
                return model(address, query.onPage(part.pages()));
            }
            Map<String, Badge> apps = new TreeMap<>();
            found.apps()
                    .forEach(
                            app -> apps.put(app, Badge.of(app, catalog.find(app).orElse(null))));
            return Mono.just(
                    Map.of("address", address, "part", part, "found", found, "apps", apps, "sizes", Sizes.BINARY));
        });
    }

    private HomeQuery queryOf(ListAddress address, int mostRows) {
        Paging paging = Paging.of(address.query(), USUAL_ROWS, mostRows);
        return new HomeQuery(
                address.get("q"),
                address.user(),
                address.get("app"),
                address.someOf("state", List.of(HomeRow.State.values()), HomeRow.State::code),
                address.get("unusedFor").isEmpty() ? null : clock.instant().minus(durationOf(address.get("unusedFor"))),
                address.order(ORDERS, "user"),
                address.isReversed(),
                paging.page(),
                paging.size());
    }

    private static Duration durationOf(String text) {
        return Durations.parse(text)
                .orElseThrow(() -> Failure.invalid(
                        "InvalidQuery", "unusedFor", "unusedFor must be a duration such as 90d, not '" + text + "'."));
    }
}
