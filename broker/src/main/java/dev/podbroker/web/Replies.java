package dev.podbroker.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podbroker.store.Json;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Writes answers. Each route has one format, so there is nothing to negotiate. */
final class Replies {
    private Replies() {}

    static Mono<Void> json(ServerWebExchange exchange, Object value) {
        return send(exchange, 200, MediaType.APPLICATION_JSON, Json.text(value));
    }

    static Mono<Void> send(ServerWebExchange exchange, int status, MediaType type, String body) {
        return send(exchange, status, type, body.getBytes(UTF_8));
    }

    static Mono<Void> send(ServerWebExchange exchange, int status, MediaType type, byte[] body) {
        ServerHttpResponse response = exchange.getResponse();
        response.setRawStatusCode(status);
        response.getHeaders().setContentType(type);
        response.getHeaders().setContentLength(body.length);
        return response.writeWith(
                Mono.fromSupplier(() -> response.bufferFactory().wrap(body)));
    }

    /** Sends each frame of an event stream as it comes, and asks proxies to do the same. */
    static Mono<Void> events(ServerWebExchange exchange, Flux<String> frames) {
        ServerHttpResponse response = exchange.getResponse();
        response.getHeaders().setContentType(MediaType.TEXT_EVENT_STREAM);
        response.getHeaders().set("X-Accel-Buffering", "no");
        return response.writeAndFlushWith(
                frames.map(frame -> Mono.just(response.bufferFactory().wrap(frame.getBytes(UTF_8)))));
    }

    static Mono<Void> redirect(ServerWebExchange exchange, int status, String location, @Nullable String setCookie) {
        ServerHttpResponse response = exchange.getResponse();
        response.setRawStatusCode(status);
        response.getHeaders().set(HttpHeaders.LOCATION, location);
        if (setCookie != null) {
            response.getHeaders().add(HttpHeaders.SET_COOKIE, setCookie);
        }
        return response.setComplete();
    }
}
