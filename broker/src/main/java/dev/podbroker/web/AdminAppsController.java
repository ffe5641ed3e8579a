package dev.podbroker.web;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.AccessRule;
import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Catalog;
import dev.podbroker.catalog.Durations;
import dev.podbroker.catalog.Refusal;
import dev.podbroker.crds.AppSpec;
import dev.podbroker.crds.Phase;
import dev.podbroker.settings.BrokerSettings;
import dev.podbroker.settings.Limits;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Every app and tier in the console and the API, whoever may launch them. */
@Controller
final class AdminAppsController {
    /** The list of sessions has the rest. */
    private static final int QUEUE_SHOWN = 10;

    private final Catalog catalog;
    private final Roster roster;
    private final Limits limits;
    private final AdminPages console;

    /** What a spec says of access and time, in people's words. */
    record Rules(String access, String sleepsAfter, String stopsAfter, String home) {
        static Rules of(App app) {
            AppSpec spec = app.spec();
            List<String> access = new ArrayList<>();
            if (spec.authorizedGroups != null) {
                access.add("Groups: "
                        + (spec.authorizedGroups.isEmpty() ? "none" : String.join(", ", spec.authorizedGroups)));
            }
            if (spec.authorizedUsers != null) {
                access.add("Users: "
                        + (spec.authorizedUsers.isEmpty() ? "none" : String.join(", ", spec.authorizedUsers)));
            }
            if (spec.authorization != null) {
                access.add("Those in the ConfigMap " + AccessRule.listName(spec));
            }
            return new Rules(
                    access.isEmpty() ? "Everyone who can sign in" : String.join(". ", access),
                    app.idleTimeout()
                            .map(time -> "After " + Durations.format(time) + " unused")
                            .orElse("Never"),
                    app.maxAge().map(Durations::format).orElse("No limit"),
                    spec.home == null ? "" : Objects.toString(spec.home.size, "Kept"));
        }
    }

    AdminAppsController(Catalog catalog, Roster roster, BrokerSettings settings, AdminPages console) {
        this.catalog = catalog;
        this.roster = roster;
        this.limits = settings.limits();
        this.console = console;
    }

    @GetMapping(AdminFilter.PAGES + "/apps")
    Mono<Void> page(ServerWebExchange exchange) {
        return console.page(exchange, "admin-apps", () -> {
            List<App> apps = catalog.all().stream()
                    .sorted(Comparator.comparing(app -> !AppHealth.of(app).troubled()))
                    .toList();
            return Map.of("apps", viewsOf(apps), "badges", badgesOf(apps));
        });
    }

    @GetMapping(AdminFilter.API + "/apps")
    Mono<Void> list(ServerWebExchange exchange) {
        return console.json(exchange, () -> Map.of("items", viewsOf(catalog.all())));
    }

    @GetMapping(AdminFilter.PAGES + "/apps/{app}")
    Mono<Void> details(@PathVariable("app") String name, ServerWebExchange exchange) {
        return console.page(exchange, "admin-app", () -> {
            App app = require(catalog, name);
            List<AdminSession> sessions = sessionsOf(name);
            return Map.of(
                    "app", AdminApp.of(app, sessions),
                    "badge", Badge.of(name, app),
                    "rules", Rules.of(app),
                    "tiers", TierUse.of(List.of(app), sessions, limits).items(),
                    "outdated",
                            sessions.stream()
                                    .filter(session -> session.newRevision() != null)
                                    .count(),
                    "queue",
                            sessions.stream()
                                    .filter(session -> session.phase() == Phase.QUEUED)
                                    .sorted(Comparator.<AdminSession>comparingInt(
                                                    session -> requireNonNullElse(session.queuePosition(), 0))
                                            .thenComparing(AdminSession::id))
                                    .limit(QUEUE_SHOWN)
                                    .toList());
        });
    }

    @GetMapping(AdminFilter.API + "/apps/{app}")
    Mono<Void> one(@PathVariable("app") String name, ServerWebExchange exchange) {
        return console.json(exchange, () -> AdminApp.of(require(catalog, name), sessionsOf(name)));
    }

    @GetMapping(AdminFilter.PAGES + "/tiers")
    Mono<Void> tiersPage(ServerWebExchange exchange) {
        return console.page(exchange, "admin-tiers", () -> Map.of("use", tierUse(), "badges", badgesOf(catalog.all())));
    }

    @GetMapping(AdminFilter.API + "/tiers")
    Mono<Void> tiers(ServerWebExchange exchange) {
        return console.json(exchange, this::tierUse);
    }

    static App require(Catalog catalog, String name) {
        return catalog.find(name).orElseThrow(() -> Failure.of(Refusal.noSuchApp(name)));
    }

    private TierUse tierUse() {
        return TierUse.of(catalog.all(), roster.all(), limits);
    }

    private List<AdminSession> sessionsOf(String app) {
        return roster.all().stream()
                .filter(session -> session.app().equals(app))
                .toList();
    }

    private List<AdminApp> viewsOf(Collection<App> apps) {
        Map<String, List<AdminSession>> sessions =
                roster.all().stream().collect(Collectors.groupingBy(AdminSession::app));
        return apps.stream()
                .map(app -> AdminApp.of(app, sessions.getOrDefault(app.name(), List.of())))
                .toList();
    }

    private static Map<String, Badge> badgesOf(Collection<App> apps) {
        return apps.stream().collect(Collectors.toMap(App::name, app -> Badge.of(app.name(), app)));
    }
}
