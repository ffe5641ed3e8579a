package dev.podbroker.web;

import dev.podbroker.audit.Event;
import dev.podbroker.catalog.Catalog;
import dev.podbroker.catalog.Durations;
import dev.podbroker.identity.Caller;
import dev.podbroker.session.Backend;
import dev.podbroker.session.Deletions;
import dev.podbroker.session.Extensions;
import dev.podbroker.session.Session;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.session.SessionKey;
import dev.podbroker.session.SessionViews;
import java.time.Clock;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** The routes that extend a session, and that delete one or its home. */
@Controller
final class UpkeepController {
    private static final String SESSION = "/api/v1/sessions/{app}";

    /** How long a reply waits for the controller to act on the wish. */
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(30);

    private final SessionIndex index;
    private final SessionViews views;
    private final SessionActions actions;
    private final Changes changes;
    private final Deeds deeds;
    private final Extensions extensions;
    private final Deletions deletions;

    UpkeepController(
            Backend backend,
            Catalog catalog,
            SessionIndex index,
            SessionViews views,
            SessionActions actions,
            Changes changes,
            Deeds deeds,
            Clock clock) {
        this.deeds = deeds;
        this.index = index;
        this.views = views;
        this.actions = actions;
        this.changes = changes;
        this.extensions = new Extensions(backend.store(), catalog, index, clock);
        this.deletions = new Deletions(backend.store(), index);
    }

    @PostMapping(SESSION + "/extend")
    Mono<Void> extend(
            @RequestAttribute(VisitFilter.CALLER) Caller caller, @PathVariable String app, ServerWebExchange exchange) {
        return extendOwn(caller, Links.keyOf(exchange, caller, app), exchange);
    }

    /** For a button in the app's own page. */
    @PostMapping(OwnSessionController.EXTEND_PATH)
    Mono<Void> extendOwn(
            @RequestAttribute(VisitFilter.CALLER) Caller caller,
            @RequestAttribute(VisitFilter.SESSION) SessionKey key,
            ServerWebExchange exchange) {
        actions.requireVisible(caller, key);
        Duration length = lengthOf(query(exchange, "for"));
        return wish(
                        Deeds.event("extend", exchange, key),
                        key,
                        () -> extensions.extend(key, length),
                        () -> index.find(key)
                                .filter(session -> !session.observed())
                                .isPresent())
                .then(Mono.defer(() -> Replies.json(exchange, views.of(key))));
    }

    @DeleteMapping(SESSION + "/home")
    Mono<Void> deleteHome(
            @RequestAttribute(VisitFilter.CALLER) Caller caller, @PathVariable String app, ServerWebExchange exchange) {
        SessionKey key = Links.keyOf(exchange, caller, app);
        String uid = query(exchange, "confirm");
        if (uid == null) {
            throw unconfirmed("This deletes the session's files for good. To go ahead, add confirm=<the home's uid>.");
        }
        return wish(
                        Deeds.event("delete-home", exchange, key).with("home", uid),
                        key,
                        () -> deletions.deleteHome(key, uid),
                        () -> deletions.isPending(key))
                .then(Mono.defer(() -> Replies.json(exchange, views.of(key))));
    }

    @DeleteMapping(SESSION + "/record")
    Mono<Void> deleteSession(
            @RequestAttribute(VisitFilter.CALLER) Caller caller, @PathVariable String app, ServerWebExchange exchange) {
        SessionKey key = Links.keyOf(exchange, caller, app);
        if (!key.id().equals(query(exchange, "confirm"))) {
            throw unconfirmed("This deletes the session for good. To go ahead, add confirm=<the session's id>.");
        }
        return wish(
                        Deeds.event("delete-session", exchange, key).with("home", query(exchange, "home")),
                        key,
                        () -> deletions.prepare(key, query(exchange, "home")),
                        () -> deletions.isPending(key))
                .then(deeds.conclude(Deeds.event("session-deleted", exchange, key), () -> {
                    deletions.finish(key);
                    return views.of(key);
                }))
                .flatMap(view -> Replies.json(exchange, view));
    }

    /** Records a wish, and waits a while for as long as it is pending. */
    private Mono<Void> wish(Event event, SessionKey key, Supplier<Session> record, Supplier<Boolean> pending) {
        Mono<Boolean> settled =
                changes.of(key.user(), pending).filter(still -> !still).next().take(LONGEST_WAIT);
        return changes.held(key.user(), deeds.write(event, record).then(settled))
                .then();
    }

    private static @Nullable Duration lengthOf(@Nullable String text) {
        return text == null
                ? null
                : Durations.parse(text)
                        .filter(length -> !length.isZero())
                        .orElseThrow(() -> Failure.invalid(
                                "InvalidDuration",
                                "for",
                                "for must be a duration such as 30m or 2h, not '" + text + "'."));
    }

    private static @Nullable String query(ServerWebExchange exchange, String name) {
        return exchange.getRequest().getQueryParams().getFirst(name);
    }

    private static Failure unconfirmed(String detail) {
        return Failure.invalid("ConfirmationNeeded", "confirm", detail);
    }
}
