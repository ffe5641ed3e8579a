package dev.podbroker.web;

import dev.podbroker.homes.AdminHomes;
import dev.podbroker.homes.Purge;
import dev.podbroker.identity.Caller;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.util.List;
import java.util.Set;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;
import tools.jackson.core.JsonParser;

/** The purge of homes, and its dry run. The controller judges what is asked, and writes the audit log. */
@Controller
final class AdminPurgeController {
    private final AdminHomes homes;

    AdminPurgeController(AdminHomes homes) {
        this.homes = homes;
    }

    @PostMapping(AdminFilter.API + "/homes/dry-run")
    Mono<Void> dryRun(ServerWebExchange exchange) {
        return requestOf(exchange, "uids").flatMap(homes::dryRun).flatMap(plan -> Replies.json(exchange, plan));
    }

    @PostMapping(AdminFilter.API + "/homes/purge")
    Mono<Void> purge(ServerWebExchange exchange) {
        return requestOf(exchange, "uids", "confirm")
                .flatMap(homes::purge)
                .flatMap(report -> Replies.json(exchange, report));
    }

    private static Mono<Purge.Request> requestOf(ServerWebExchange exchange, String... fields) {
        return JsonBody.read(exchange.getRequest(), parser -> read(parser, List.of(fields), exchange))
                .switchIfEmpty(Mono.error(AdminPurgeController::notUids));
    }

    private static Purge.Request read(JsonParser parser, List<String> fields, ServerWebExchange exchange) {
        Set<String> uids = Set.of();
        String confirm = null;
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
            JsonBody.requireKnown(name, fields);
            if (name.equals("uids")) {
                uids = JsonBody.texts(parser, AdminPurgeController::notUids);
            } else {
                confirm = JsonBody.text(parser, name, "InvalidField");
            }
        }
        Caller caller = exchange.getRequiredAttribute(VisitFilter.CALLER);
        InetAddress client = exchange.getAttribute(VisitFilter.CLIENT);
        return new Purge.Request(
                caller.user().address(),
                client == null ? null : NetUtil.toAddressString(client),
                caller.proof() == null ? null : caller.proof().kind().label(),
                uids,
                confirm);
    }

    private static Failure notUids() {
        return Failure.invalid(
                "InvalidField", "uids", "uids must be a list of 1 to " + Purge.MOST_HOMES + " homes' uids.");
    }
}
