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
import dev.podbroker.session.Shares;
import dev.podbroker.settings.Addresses;
import dev.podbroker.settings.Routing;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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
    private final BudgetsController budgets;
    private final Addresses addresses;
    private final Shares shares;
    private final Invitations invitations;

    /**
     * The part of the page that changes. Only admins are told of the apps that a fault hides.
     *
     * @param mine the apps of which the user has sessions, those that run first
     * @param namesAllowed whether named sessions can be made
     * @param shareable the apps whose sessions can be shared
     */
    record Board(
            List<Card> mine,
            List<Card> others,
            List<String> categories,
            List<Leftover> leftovers,
            boolean namesAllowed,
            Set<String> shareable,
            long running,
            long hiddenApps) {

        public boolean bare() {
            return mine.isEmpty() && others.isEmpty();
        }
    }

    /** A session that has files, of an app that is not on offer. */
    record Leftover(String title, SessionRow row) {}

    LauncherController(
            Catalog catalog,
            SessionViews views,
            Admins admins,
            Changes changes,
            Pages pages,
            BudgetsController budgets,
            Addresses addresses,
            Shares shares,
            Invitations invitations) {
        this.catalog = catalog;
        this.views = views;
        this.admins = admins;
        this.changes = changes;
        this.pages = pages;
        this.budgets = budgets;
        this.addresses = addresses;
        this.shares = shares;
        this.invitations = invitations;
    }

    @GetMapping("/")
    Mono<Void> page(@RequestAttribute(VisitFilter.CALLER) Caller caller, ServerWebExchange exchange) {
        return invitations
                .of(caller)
                .flatMap(shared -> modelOf(caller, boardOf(caller), shared))
                .flatMap(model -> pages.send(exchange, 200, "launcher", model));
    }

    @GetMapping("/_broker/board")
    Mono<Void> events(@RequestAttribute(VisitFilter.CALLER) Caller caller, ServerWebExchange exchange) {
        Flux<Mono<Map<String, Object>>> models = Flux.combineLatest(
                changes.of(caller.user(), () -> boardOf(caller)),
                invitations.follow(caller),
                (board, shared) -> Mono.defer(() -> modelOf(caller, board, shared)));
        Flux<String> fragments = Flux.combineLatest(models, budgets.reviews(), (model, review) -> model)
                .onBackpressureLatest()
                .concatMap(model -> model)
                .distinctUntilChanged()
                .concatMap(model -> pages.render("board", model));
        return changes.stream(exchange, caller.user(), fragments);
    }

    private Mono<Map<String, Object>> modelOf(Caller caller, Board board, List<Invitations.Invitation> shared) {
        return budgets.warnings(caller)
                .map(warnings -> Map.of(
                        "board", board, "invitations", shared, "budgets", warnings, "admin", admins.include(caller)));
    }

    private Board boardOf(Caller caller) {
        List<SessionView> sessions = views.of(caller.user());
        Map<String, Card> cards = new LinkedHashMap<>();
        for (App app : catalog.offeredTo(caller)) {
            cards.put(app.name(), Card.offered(app, caller, usual(caller, app.name()), named(sessions, app.name())));
        }
        List<Leftover> leftovers = sessions.stream()
                .filter(view ->
                        !cards.containsKey(view.app()) && view.home() != null && !SessionRow.isActive(view.phase()))
                .map(this::leftover)
                .toList();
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
        Set<String> shareable = cards.keySet().stream()
                .filter(app -> shares.whyOff(app).isEmpty())
                .collect(Collectors.toSet());
        return new Board(
                cards.values().stream()
                        .filter(Card::inUse)
                        .sorted(Comparator.comparing(Card::standing))
                        .toList(),
                cards.values().stream().filter(card -> !card.inUse()).toList(),
                cards.values().stream()
                        .flatMap(card -> Stream.ofNullable(card.category()))
                        .distinct()
                        .sorted(String.CASE_INSENSITIVE_ORDER)
                        .toList(),
                leftovers,
                addresses.routing() == Routing.HOST,
                shareable,
                running,
                hidden);
    }

    private Leftover leftover(SessionView view) {
        String app = Badge.of(view.app(), catalog.find(view.app()).orElse(null)).title();
        return new Leftover(view.name() == null ? app : view.name() + " (" + app + ")", SessionRow.of(view, false));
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
