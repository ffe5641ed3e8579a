package dev.podbroker.web;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Catalog;
import dev.podbroker.catalog.Cause;
import dev.podbroker.catalog.Domains;
import dev.podbroker.crds.Phase;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.session.SessionView;
import dev.podbroker.session.SessionViews;
import dev.podbroker.settings.Addresses;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** The admin console: every app's health, and the sessions. It changes nothing. */
@Controller
final class AdminController {
    /** Active sessions come first, and the page says how many it leaves out. */
    private static final int MOST_SESSIONS = 500;

    private final Catalog catalog;
    private final Addresses addresses;
    private final SessionIndex index;
    private final SessionViews views;
    private final Pages pages;

    record AppRow(
            String name,
            Badge badge,
            String health,
            @Nullable Cause fault,
            long active) {}

    record UserSession(
            String user, SessionView view, @Nullable String since) {
        boolean active() {
            return SessionRow.isActive(view.phase());
        }
    }

    AdminController(Catalog catalog, Addresses addresses, SessionIndex index, SessionViews views, Pages pages) {
        this.catalog = catalog;
        this.addresses = addresses;
        this.index = index;
        this.views = views;
        this.pages = pages;
    }

    @GetMapping("/_broker/admin")
    Mono<Void> page(ServerWebExchange exchange) {
        // Sorting every session of a large cluster is too long a job for an event loop.
        return Mono.fromSupplier(this::model)
                .subscribeOn(Schedulers.parallel())
                .flatMap(model -> pages.send(exchange, 200, "admin", model));
    }

    private Map<String, Object> model() {
        List<UserSession> sessions = index.all().stream()
                .map(session ->
                        new UserSession(session.key().user().address(), views.of(session), session.status().phaseSince))
                .sorted(Comparator.comparing((UserSession each) -> !each.active())
                        .thenComparing(each -> each.view().phase() != Phase.FAILED)
                        .thenComparing(UserSession::user)
                        .thenComparing(each -> each.view().id()))
                .toList();
        Map<String, Long> active = sessions.stream()
                .filter(UserSession::active)
                .collect(Collectors.groupingBy(each -> each.view().app(), Collectors.counting()));
        List<AppRow> apps = catalog.all().stream()
                .map(app -> new AppRow(
                        app.name(),
                        Badge.of(app.name(), app),
                        healthOf(app),
                        app.fault()
                                .or(app::reportedFault)
                                .or(() -> Domains.of(app, catalog, addresses).refusal())
                                .orElse(null),
                        active.getOrDefault(app.name(), 0L)))
                .toList();
        return Map.of(
                "apps", apps,
                "sessions", sessions.stream().limit(MOST_SESSIONS).toList(),
                "sessionCount", sessions.size(),
                "activeCount", sessions.stream().filter(UserSession::active).count());
    }

    private static String healthOf(App app) {
        if (app.fault().isPresent()) {
            return "Invalid";
        }
        if (app.disabled()) {
            return "Disabled";
        }
        return app.reportedFault().isPresent() ? "Not ready" : "Ready";
    }
}
