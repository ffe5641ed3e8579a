package dev.podbroker.web;

import dev.podbroker.identity.Admins;
import dev.podbroker.identity.Caller;
import dev.podbroker.identity.Gate;
import java.util.List;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.http.server.PathContainer;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpRequestDecorator;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import org.springframework.web.util.pattern.PathPattern;
import org.springframework.web.util.pattern.PathPatternParser;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Keeps everything under the console's two roots for admins, so that no route there has a check to forget. */
@Component
@Order(Ordered.HIGHEST_PRECEDENCE + 2)
final class AdminFilter implements WebFilter {
    static final String PAGES = "/_broker/admin";
    static final String API = "/api/v1/admin";

    /** Matched as routes are, so that no spelling of a path reaches a route and misses this. */
    private static final List<PathPattern> GUARDED = List.of(
            PathPatternParser.defaultInstance.parse(PAGES + "/**"),
            PathPatternParser.defaultInstance.parse(API + "/**"));

    private final Admins admins;
    private final Gate gate;

    AdminFilter(Admins admins, Gate gate) {
        this.admins = admins;
        this.gate = gate;
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        PathContainer path = exchange.getRequest().getPath().pathWithinApplication();
        if (GUARDED.stream().noneMatch(root -> root.matches(path))) {
            return chain.filter(exchange);
        }
        requireAdmin(exchange.getRequiredAttribute(VisitFilter.CALLER));
        ServerHttpRequest request = new ServerHttpRequestDecorator(exchange.getRequest()) {
            @Override
            public Flux<DataBuffer> getBody() {
                return super.getBody().concatWith(Mono.fromRunnable(() -> judgeAgain(exchange)));
            }
        };
        return chain.filter(exchange.mutate().request(request).build());
    }

    /** A caller can hold a body back until their rights have ended. From its end on, routes see them as they are then. */
    private void judgeAgain(ServerWebExchange exchange) {
        Caller caller =
                gate.again(exchange.getRequiredAttribute(VisitFilter.CALLER)).orElseThrow(Failure::signedOutMeanwhile);
        requireAdmin(caller);
        exchange.getAttributes().put(VisitFilter.CALLER, caller);
    }

    private void requireAdmin(Caller caller) {
        if (!admins.include(caller)) {
            throw new Failure(403, "NotAdmin", caller.user() + " is not an admin of this broker.");
        }
    }
}
