package dev.podbroker.web;

import dev.podbroker.identity.Caller;
import dev.podbroker.usage.Budgets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** How the monthly budgets stand. A shared one is a sum over all users, so it is made off the event loops. */
@Controller
final class BudgetsController {
    private static final Duration REVIEW = Duration.ofSeconds(30);

    private final Budgets budgets;
    private final Workers workers = new Workers("budgets", 2);

    BudgetsController(Budgets budgets) {
        this.budgets = budgets;
    }

    @GetMapping("/api/v1/budgets")
    Mono<Void> own(@RequestAttribute(VisitFilter.CALLER) Caller caller, ServerWebExchange exchange) {
        return of(caller).flatMap(items -> Replies.json(exchange, Map.of("items", items)));
    }

    @GetMapping(AdminFilter.API + "/budgets")
    Mono<Void> all(ServerWebExchange exchange) {
        return workers.call(() -> budgets.all().stream().map(BudgetView::of).toList())
                .flatMap(items -> Replies.json(exchange, Map.of("items", items)));
    }

    /** Those that bind the caller and are spent, or nearly. */
    Mono<List<BudgetView>> warnings(Caller caller) {
        return of(caller)
                .map(all -> all.stream().filter(view -> !view.tone().isEmpty()).toList());
    }

    /** Ticks at once, and then whenever it is time for another look, since no watch tells of spending. */
    Flux<Long> reviews() {
        return budgets.isEmpty()
                ? Flux.just(0L)
                : Flux.interval(Duration.ZERO, REVIEW).onBackpressureDrop();
    }

    /** Those that bind the caller. */
    Mono<List<BudgetView>> of(Caller caller) {
        return budgets.isEmpty()
                ? Mono.just(List.of())
                : workers.call(() ->
                        budgets.balancesOf(caller).stream().map(BudgetView::of).toList());
    }
}
