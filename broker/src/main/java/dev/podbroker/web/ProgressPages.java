package dev.podbroker.web;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Catalog;
import dev.podbroker.catalog.Cause;
import dev.podbroker.catalog.Options;
import dev.podbroker.catalog.Tier;
import dev.podbroker.crds.LastStart;
import dev.podbroker.gateway.Visit;
import dev.podbroker.identity.Caller;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.session.SessionKey;
import dev.podbroker.session.SessionView;
import dev.podbroker.session.SessionViews;
import dev.podbroker.store.Json;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** The page that follows a launch: at an address of its own, or in place of a session that is not running. */
@Controller
final class ProgressPages {
    private final Catalog catalog;
    private final SessionViews views;
    private final SessionActions actions;
    private final Pages pages;
    private final Failures failures;
    private final SessionIndex index;
    private final RecentStarts recent;
    private final Clock clock;

    /**
     * What the page's script needs.
     *
     * @param inPlace whether the page stands at the app's own address, and so reloads once the app runs
     * @param start whether to launch with no click
     */
    record Script(String api, String events, boolean inPlace, boolean start) {}

    /** Each is null where it is not known. */
    record Timing(@Nullable Long usualMillis, @Nullable Long elapsedMillis) {}

    ProgressPages(
            Catalog catalog,
            SessionViews views,
            SessionActions actions,
            Pages pages,
            Failures failures,
            SessionIndex index,
            Clock clock) {
        this.catalog = catalog;
        this.views = views;
        this.actions = actions;
        this.pages = pages;
        this.failures = failures;
        this.index = index;
        this.recent = new RecentStarts(index);
        this.clock = clock;
    }

    @GetMapping("/_broker/launch/{app}")
    Mono<Void> page(
            @RequestAttribute(VisitFilter.CALLER) Caller caller, @PathVariable String app, ServerWebExchange exchange) {
        SessionKey key = Links.keyOf(exchange, caller, app);
        actions.requireVisible(caller, key);
        Links links = Links.of(app, key.name());
        return send(exchange, 200, caller, views.of(key), new Script(links.api(), links.events(), false, false));
    }

    Mono<Void> inPlace(ServerWebExchange exchange, Visit.NotRunning visit) {
        SessionView view = views.of(visit.session());
        if (!visit.page()) {
            return failures.answer(exchange, notRunning(view), false);
        }
        exchange.getAttributes().put(VisitFilter.CALLER, visit.caller());
        exchange.getResponse().getHeaders().set(HttpHeaders.RETRY_AFTER, Failures.RETRY_AFTER_SECONDS);
        Links links = Links.of(view.app(), view.name());
        Script script = visit.ownHost()
                ? new Script(OwnSessionController.PATH, OwnSessionController.EVENTS_PATH, true, visit.start())
                : new Script(links.api(), links.events(), true, visit.start());
        return send(exchange, 503, visit.caller(), view, script);
    }

    private Mono<Void> send(ServerWebExchange exchange, int status, Caller caller, SessionView view, Script script) {
        App app = catalog.find(view.app()).orElse(null);
        return pages.send(
                exchange,
                status,
                "progress",
                Map.of(
                        "badge",
                        Badge.of(view.app(), app),
                        "view",
                        view,
                        "state",
                        Json.text(view),
                        "script",
                        script,
                        "links",
                        Links.of(view.app(), view.name()),
                        "timing",
                        timingOf(app, caller, view)));
    }

    private Timing timingOf(@Nullable App app, Caller caller, SessionView view) {
        String tier = Optional.ofNullable(app)
                .flatMap(known -> known.tier(view.nodeTier()).or(() -> Options.usualTier(known, caller)))
                .map(Tier::name)
                .orElse(null);
        Stream<LastStart> starts = recent.latest(view.app(), tier, StartTimes.SAMPLES).stream();
        return new Timing(
                StartTimes.usual(starts, tier).map(Duration::toMillis).orElse(null),
                index.byId(view.id())
                        .flatMap(session -> StartTimes.elapsed(session, clock.instant()))
                        .map(Duration::toMillis)
                        .orElse(null));
    }

    private static Failure notRunning(SessionView view) {
        String phase = view.phase().label();
        String detail = "Your session of " + view.app() + " is not running: its phase is " + phase + "."
                + (view.message() == null ? "" : " " + view.message());
        return new Failure(
                503, new Cause(requireNonNullElse(view.reason(), "NotRunning"), detail), Map.of("phase", phase));
    }
}
