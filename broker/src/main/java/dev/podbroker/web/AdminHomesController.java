package dev.podbroker.web;

import dev.podbroker.catalog.Catalog;
import dev.podbroker.catalog.Durations;
import dev.podbroker.catalog.RefusedException;
import dev.podbroker.homes.AdminHomes;
import dev.podbroker.homes.HomeQuery;
import dev.podbroker.homes.HomeRow;
import dev.podbroker.homes.Purge;
import dev.podbroker.identity.Admins;
import dev.podbroker.identity.Caller;
import dev.podbroker.identity.Gate;
import dev.podbroker.identity.SignInException;
import dev.podbroker.identity.User;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.time.Clock;
import java.time.Duration;
import java.util.Collection;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Everybody's homes in the console and the API, and their purge. */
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
    private final Gate gate;
    private final Admins admins;
    private final Clock clock;

    private record PurgeBody(Set<String> uids, @Nullable String confirm) {}

    AdminHomesController(AdminHomes homes, Catalog catalog, AdminPages console, Gate gate, Admins admins, Clock clock) {
        this.homes = homes;
        this.catalog = catalog;
        this.console = console;
        this.gate = gate;
        this.admins = admins;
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

    @PostMapping(AdminFilter.API + "/homes/dry-run")
    Mono<Void> dryRun(ServerWebExchange exchange) {
        return requestOf(exchange, false).flatMap(homes::dryRun).flatMap(plan -> Replies.json(exchange, plan));
    }

    @PostMapping(AdminFilter.API + "/homes/purge")
    Mono<Void> purge(ServerWebExchange exchange) {
        return requestOf(exchange, true).flatMap(homes::purge).flatMap(report -> Replies.json(exchange, report));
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

    /** Judges the caller again, since they could have held their request's body back until now. */
    private Mono<Purge.Request> requestOf(ServerWebExchange exchange, boolean confirmed) {
        Caller caller = exchange.getRequiredAttribute(VisitFilter.CALLER);
        InetAddress client = exchange.getAttribute(VisitFilter.CLIENT);
        return JsonBody.read(exchange.getRequest(), parser -> bodyOf(parser, confirmed))
                .switchIfEmpty(Mono.error(AdminHomesController::notUids))
                .map(body -> {
                    if (gate.again(caller).filter(admins::include).isEmpty()) {
                        throw new Failure(401, SignInException.SIGNED_OUT, "Your sign-in ended meanwhile.");
                    }
                    return new Purge.Request(
                            caller.user().address(),
                            client == null ? null : NetUtil.toAddressString(client),
                            caller.proof() == null
                                    ? null
                                    : caller.proof().kind().label(),
                            body.uids(),
                            body.confirm());
                });
    }

    private static PurgeBody bodyOf(JsonParser parser, boolean confirmed) {
        Set<String> uids = new LinkedHashSet<>();
        String confirm = null;
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
            if (confirmed && name.equals("confirm")) {
                confirm = JsonBody.text(parser, name, "InvalidField");
            } else if (!name.equals("uids")) {
                throw Failure.invalid(
                        "UnknownField",
                        name,
                        "There is no field named " + name + ". This route takes uids"
                                + (confirmed ? ", confirm." : "."));
            } else if (parser.nextToken() != JsonToken.START_ARRAY) {
                throw notUids();
            } else {
                for (JsonToken token = parser.nextToken(); token != JsonToken.END_ARRAY; token = parser.nextToken()) {
                    if (token != JsonToken.VALUE_STRING) {
                        throw notUids();
                    }
                    uids.add(parser.getString());
                }
            }
        }
        return new PurgeBody(uids, confirm);
    }

    private static Failure notUids() {
        return Failure.invalid(
                "InvalidField", "uids", "uids must be a list of 1 to " + Purge.MOST_HOMES + " homes' uids.");
    }

    private HomeQuery queryOf(ListAddress address, int mostRows) {
        Paging paging = Paging.of(address.query(), USUAL_ROWS, mostRows);
        String sort = address.get("sort").isEmpty() ? "user" : address.get("sort");
        boolean reversed = sort.startsWith("-");
        HomeQuery.Order order = ORDERS.get(reversed ? sort.substring(1) : sort);
        if (order == null) {
            throw notOneOf("sort", sort, ORDERS.keySet());
        }
        return new HomeQuery(
                address.get("q"),
                User.parse(address.get("user")).map(User::address).orElse(address.get("user")),
                address.get("app"),
                statesOf(address.get("state")),
                address.get("unusedFor").isEmpty() ? null : clock.instant().minus(durationOf(address.get("unusedFor"))),
                order,
                reversed,
                paging.page(),
                paging.size());
    }

    private static Duration durationOf(String text) {
        return Durations.parse(text)
                .orElseThrow(() -> Failure.invalid(
                        "InvalidQuery", "unusedFor", "unusedFor must be a duration such as 90d, not '" + text + "'."));
    }

    private static Set<HomeRow.State> statesOf(String text) {
        Set<HomeRow.State> all = EnumSet.allOf(HomeRow.State.class);
        return text.isEmpty()
                ? all
                : Stream.of(text.split(",", -1))
                        .map(name -> all.stream()
                                .filter(state -> state.code().equalsIgnoreCase(name.strip()))
                                .findFirst()
                                .orElseThrow(() -> notOneOf(
                                        "state",
                                        name,
                                        all.stream().map(HomeRow.State::code).toList())))
                        .collect(Collectors.toSet());
    }

    private static Failure notOneOf(String name, String given, Collection<String> known) {
        return Failure.invalid(
                "InvalidQuery", name, name + " must be one of " + String.join(", ", known) + ", not '" + given + "'.");
    }
}
