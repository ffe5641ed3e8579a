package dev.podbroker.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podbroker.banner.Billboard;
import dev.podbroker.editor.Editors;
import dev.podbroker.identity.Admins;
import dev.podbroker.identity.Caller;
import dev.podbroker.settings.Addresses;
import dev.podbroker.settings.BrokerSettings;
import java.time.Clock;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;
import org.thymeleaf.ITemplateEngine;
import org.thymeleaf.context.Context;
import reactor.core.publisher.Mono;

/** Renders the templates of the {@code ui} module. */
@Component
final class Pages {
    private static final MediaType HTML = new MediaType(MediaType.TEXT_HTML, UTF_8);

    private final ITemplateEngine engine;
    private final Assets assets;
    private final Addresses addresses;
    private final Admins admins;
    private final Editors editors;
    private final Billboard billboard;
    private final Clock clock;
    private final Money money;
    private final Workers workers = new Workers("pages", 4);

    Pages(
            ITemplateEngine engine,
            Assets assets,
            Addresses addresses,
            Admins admins,
            Editors editors,
            Billboard billboard,
            Clock clock,
            BrokerSettings settings) {
        this.engine = engine;
        this.assets = assets;
        this.addresses = addresses;
        this.admins = admins;
        this.editors = editors;
        this.billboard = billboard;
        this.clock = clock;
        this.money = new Money(settings.brand().currency());
    }

    /** Adds to the model what the frame around every page needs. */
    Mono<Void> send(ServerWebExchange exchange, int status, String template, Map<String, Object> model) {
        Map<String, Object> all = new HashMap<>(model);
        all.put("assets", assets.folder());
        all.put("brand", assets.brand());
        // A relative link keeps working through a port-forward.
        boolean onLauncher = exchange.getAttributes().containsKey(VisitFilter.ON_LAUNCHER);
        all.put("home", onLauncher ? "/" : addresses.launcherOrigin() + "/");
        all.put("origin", addresses.launcherOrigin());
        Caller caller = exchange.getAttribute(VisitFilter.CALLER);
        if (caller != null) {
            all.put("user", caller.user().address());
            all.put("admin", admins.include(caller));
            all.put("editor", editors.include(caller));
            billboard.showing(clock.instant()).ifPresent(banner -> all.put("banner", banner));
        }
        return render(template, all).flatMap(html -> Replies.send(exchange, status, HTML, html));
    }

    Mono<String> render(String template, Map<String, Object> model) {
        Context context = new Context(Locale.ENGLISH, model);
        context.setVariable("money", money);
        return workers.call(() -> engine.process(template, context));
    }

    Money money() {
        return money;
    }
}
