package dev.podbroker.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.podbroker.facade.Facade;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpHeaders;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;

/** Hands the {@link Facade} its requests, whatever their method. It comes right after the {@link VisitFilter}. */
@Component
@Order(Ordered.HIGHEST_PRECEDENCE + 1)
final class FacadeFilter implements WebFilter {
    private final Facade facade;

    FacadeFilter(Facade facade) {
        this.facade = facade;
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        ServerHttpRequest request = exchange.getRequest();
        if (!Facade.covers(request.getPath().value())) {
            return chain.filter(exchange);
        }
        return JsonBody.bytes(request)
                .map(body -> new String(body, UTF_8))
                .defaultIfEmpty("")
                .flatMap(body -> Mono.fromFuture(
                        facade.answerUser(callOf(exchange, body), exchange.getAttribute(VisitFilter.CALLER)), true))
                .flatMap(reply -> send(exchange.getResponse(), reply));
    }

    private static Facade.Call callOf(ServerWebExchange exchange, String body) {
        ServerHttpRequest request = exchange.getRequest();
        HttpHeaders headers = request.getHeaders();
        String query = request.getURI().getRawQuery();
        return new Facade.Call(
                request.getMethod().name(),
                requireNonNullElse(request.getURI().getHost(), ""),
                request.getPath().value() + (query == null ? "" : "?" + query),
                headers.getOrEmpty(HttpHeaders.COOKIE),
                headers.getFirst(HttpHeaders.CONTENT_TYPE),
                body,
                exchange.getRequiredAttribute(VisitFilter.CLIENT));
    }

    private static Mono<Void> send(ServerHttpResponse response, Facade.Reply reply) {
        byte[] body = reply.body().getBytes(UTF_8);
        response.setRawStatusCode(reply.status());
        reply.headers().forEach(response.getHeaders()::set);
        response.getHeaders().setContentLength(body.length);
        return response.writeWith(
                Mono.fromSupplier(() -> response.bufferFactory().wrap(body)));
    }
}
