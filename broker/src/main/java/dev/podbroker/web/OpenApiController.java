package dev.podbroker.web;

import org.springframework.http.MediaType;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Serves the API's description. */
@Controller
final class OpenApiController {
    /** Read when it is first asked for, so that no start pays for it. */
    private final Mono<String> document = Mono.fromSupplier(
                    () -> OpenApi.document().toPrettyString())
            .subscribeOn(Schedulers.boundedElastic())
            .cache();

    @GetMapping("/api/v1/openapi.json")
    Mono<Void> document(ServerWebExchange exchange) {
        return document.flatMap(text -> Replies.send(exchange, 200, MediaType.APPLICATION_JSON, text));
    }
}
