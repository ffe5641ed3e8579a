package dev.podbroker.web;

import static java.util.Objects.requireNonNullElse;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Choices;
import dev.podbroker.catalog.ImageRules;
import dev.podbroker.catalog.Options;
import dev.podbroker.catalog.Param;
import dev.podbroker.crds.Phase;
import dev.podbroker.identity.Caller;
import dev.podbroker.session.Session;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.session.SessionKey;
import java.util.HashMap;
import java.util.List;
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
    /** Such as {@code dark|light} or {@code ^(dark|light)$}. */
    private static final Pattern WORDS = Pattern.compile("\\^?\\(?([-\\w ]+(?:\\|[-\\w ]+)+)\\)?\\$?");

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
                        "running",
                                index.find(key)
                                        .filter(session -> session.active() && session.phase() == Phase.RUNNING)
                                        .isPresent(),
                        "menus", menusOf(app),
                        "links", Links.of(name, key.name())));
    }

    /** For each param whose pattern is a plain list of words, those words. */
    private static Map<String, List<String>> menusOf(App app) {
        Map<String, List<String>> menus = new HashMap<>();
        for (Param param : app.params()) {
            Matcher words = WORDS.matcher(requireNonNullElse(param.regexp(), ""));
            if (words.matches()) {
                menus.put(param.name(), List.of(words.group(1).split("\\|")));
            }
        }
        return menus;
    }
}
