package dev.podbroker.web;

import dev.podbroker.editor.Editors;
import dev.podbroker.identity.Admins;
import dev.podbroker.identity.Caller;
import dev.podbroker.identity.Gate;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Answers for the console. They are worked out off the event loops, since they may go through every session. */
@Component
final class AdminPages {
    /** Among thousands of sessions something always changes, so a live page keeps a pace and follows no watch. */
    private static final Duration PACE = Duration.ofSeconds(1);

    private final Pages pages;
    private final Changes changes;
    private final Gate gate;
    private final Admins admins;
    private final Editors editors;
    private final Workers workers = new Workers("console", 2);

    AdminPages(Pages pages, Changes changes, Gate gate, Admins admins, Editors editors) {
        this.pages = pages;
        this.changes = changes;
        this.gate = gate;
        this.admins = admins;
        this.editors = editors;
    }

    /**
     * Sends a page. Asked for an event stream, it sends the page's elements that have {@code data-live}, and again
     * whenever the model is no longer equal to the last. So {@code model} must read from memory only.
     */
    Mono<Void> page(ServerWebExchange exchange, String template, Supplier<Map<String, Object>> model) {
        boolean follows = exchange.getRequest().getHeaders().getOrEmpty(HttpHeaders.ACCEPT).stream()
                .anyMatch(accepted -> accepted.contains(MediaType.TEXT_EVENT_STREAM_VALUE));
        return workers.call(model)
                .flatMap(first -> follows
                        ? follow(exchange, template, first, model)
                        : pages.send(exchange, 200, template, first));
    }

    Mono<Void> json(ServerWebExchange exchange, Supplier<?> value) {
        return workers.call(value).flatMap(found -> Replies.json(exchange, found));
    }

    /** The stream ends when its reader is no longer an admin, or its subject has gone. The next request says which. */
    private Mono<Void> follow(
            ServerWebExchange exchange,
            String template,
            Map<String, Object> first,
            Supplier<Map<String, Object>> model) {
        Caller caller = exchange.getRequiredAttribute(VisitFilter.CALLER);
        Flux<String> parts = Mono.delay(PACE)
                .then(workers.call(model))
                .repeat()
                .takeWhile(next -> gate.again(caller).filter(admins::include).isPresent())
                .startWith(first)
                .distinctUntilChanged()
                .concatMap(next -> pages.render("admin-live", withPage(next, template, caller)), 0)
                .onErrorComplete(Failure.class);
        return changes.stream(exchange, caller.user(), parts);
    }

    private Map<String, Object> withPage(Map<String, Object> model, String template, Caller caller) {
        Map<String, Object> all = new HashMap<>(model);
        all.put("template", template);
        all.put("editor", editors.include(caller));
        all.put("user", caller.user().address());
        return all;
    }
}
