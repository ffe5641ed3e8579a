package dev.podbroker.web;

import dev.podbroker.identity.Admins;
import dev.podbroker.identity.Caller;
import java.util.List;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.http.server.PathContainer;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import org.springframework.web.util.pattern.PathPattern;
import org.springframework.web.util.pattern.PathPatternParser;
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

    AdminFilter(Admins admins) {
        this.admins = admins;
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        PathContainer path = exchange.getRequest().getPath().pathWithinApplication();
        if (GUARDED.stream().anyMatch(root -> root.matches(path))) {
            Caller caller = exchange.getRequiredAttribute(VisitFilter.CALLER);
            if (!admins.include(caller)) {
                throw new Failure(403, "NotAdmin", caller.user() + " is not an admin of this broker.");
            }
        }
        return chain.filter(exchange);
    }
}
