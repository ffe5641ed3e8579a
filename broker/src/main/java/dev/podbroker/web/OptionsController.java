package dev.podbroker.web;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Choices;
import dev.podbroker.catalog.ImageRules;
import dev.podbroker.catalog.Options;
import dev.podbroker.identity.Caller;
import dev.podbroker.session.Session;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.session.SessionKey;
import java.util.Map;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** The form in the options dialog, filled in with what the caller chose last time. */
@Controller
final class OptionsController {
    private final SessionActions actions;
    private final SessionIndex index;
    private final Pages pages;

    OptionsController(SessionActions actions, SessionIndex index, Pages pages) {
        this.actions = actions;
        this.index = index;
        this.pages = pages;
    }

    @GetMapping("/_broker/options/{name}")
    Mono<Void> form(
            @RequestAttribute(VisitFilter.CALLER) Caller caller,
            @PathVariable String name,
            ServerWebExchange exchange) {
        App app = actions.requireOffered(caller, name);
        SessionKey key = Links.keyOf(exchange, caller, name);
        Choices saved = index.find(key).map(Session::choices).orElse(Choices.NONE);
        Choices earlier = saved.stillAllowed(app, caller);
        Offer offer = Offer.of(app, caller);
        return pages.send(
                exchange,
                200,
                "options",
                Map.of(
                        "badge", Badge.of(name, app),
                        "offer", offer,
                        "tiers", offer.nodeTiers().stream().map(TierLabel::of).toList(),
                        "chosen", Options.of(app, caller, earlier),
                        "image", ImageMenu.of(app, earlier),
                        "goneTag", ImageRules.whyGone(app, saved).isPresent(),
                        "links", Links.of(name, key.name())));
    }
}
