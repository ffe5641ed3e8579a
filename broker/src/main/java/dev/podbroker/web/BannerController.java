package dev.podbroker.web;

import dev.podbroker.audit.Event;
import dev.podbroker.banner.Banner;
import dev.podbroker.banner.BannerCalls;
import dev.podbroker.banner.Billboard;
import dev.podbroker.identity.Caller;
import java.time.Clock;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** The banner: for everyone who is signed in to read, and for admins to set. */
@Controller
final class BannerController {
    private final Billboard billboard;
    private final BannerCalls controller;
    private final AdminPages console;
    private final Deeds deeds;
    private final Clock clock;

    /** What users are told, which leaves out who set it. */
    record Shown(String message, String level, @Nullable Instant until) {}

    record Answer(@Nullable Shown banner) {
        static Answer of(@Nullable Banner banner) {
            return new Answer(banner == null ? null : new Shown(banner.message(), banner.level(), banner.until()));
        }
    }

    BannerController(Billboard billboard, BannerCalls controller, AdminPages console, Deeds deeds, Clock clock) {
        this.billboard = billboard;
        this.controller = controller;
        this.console = console;
        this.deeds = deeds;
        this.clock = clock;
    }

    @GetMapping("/api/v1/banner")
    Mono<Void> get(ServerWebExchange exchange) {
        return Replies.json(
                exchange, Answer.of(billboard.showing(clock.instant()).orElse(null)));
    }

    @GetMapping(AdminFilter.PAGES + "/banner")
    Mono<Void> page(ServerWebExchange exchange) {
        return console.page(exchange, "admin-banner", () -> {
            Map<String, Object> model =
                    new HashMap<>(Map.of("levels", Banner.LEVELS, "longest", Banner.LONGEST_MESSAGE));
            billboard.showing(clock.instant()).ifPresent(banner -> model.put("current", banner));
            return model;
        });
    }

    @PutMapping(AdminFilter.API + "/banner")
    Mono<Void> set(@RequestAttribute(VisitFilter.CALLER) Caller caller, ServerWebExchange exchange) {
        return JsonBody.fields(exchange.getRequest(), "message", "level", "until")
                .map(fields -> Banner.compose(fields, caller.user(), clock.instant()))
                .flatMap(banner -> publish(
                        exchange,
                        banner,
                        Deeds.event("banner-set", exchange)
                                .with("message", banner.message())
                                .with("level", banner.level())
                                .with("until", banner.until())));
    }

    @DeleteMapping(AdminFilter.API + "/banner")
    Mono<Void> remove(ServerWebExchange exchange) {
        return publish(exchange, null, Deeds.event("banner-remove", exchange));
    }

    private Mono<Void> publish(ServerWebExchange exchange, @Nullable Banner banner, Event event) {
        return deeds.attempt(event, () -> {
                    controller.publish(banner);
                    return Answer.of(banner);
                })
                .flatMap(answer -> Replies.json(exchange, answer));
    }
}
