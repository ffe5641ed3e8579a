package dev.podbroker.web;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Catalog;
import dev.podbroker.catalog.Choices;
import dev.podbroker.catalog.Durations;
import dev.podbroker.catalog.Refusal;
import dev.podbroker.crds.Phase;
import dev.podbroker.identity.Caller;
import dev.podbroker.session.Admission;
import dev.podbroker.session.Session;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.session.SessionKey;
import dev.podbroker.session.SessionView;
import dev.podbroker.session.SessionViews;
import dev.podbroker.session.Wishes;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** What a caller can do with one of their sessions, whichever host they ask on. */
@Component
final class SessionActions {
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(5);

    private final Catalog catalog;
    private final SessionIndex index;
    private final SessionViews views;
    private final Wishes wishes;
    private final Changes changes;
    private final Deeds deeds;

    SessionActions(
            Catalog catalog, SessionIndex index, SessionViews views, Wishes wishes, Changes changes, Deeds deeds) {
        this.deeds = deeds;
        this.catalog = catalog;
        this.index = index;
        this.views = views;
        this.wishes = wishes;
        this.changes = changes;
    }

    Mono<Void> get(ServerWebExchange exchange, Caller caller, SessionKey key) {
        return reply(exchange, key, Mono.fromRunnable(() -> requireVisible(caller, key)), SessionActions::settled);
    }

    Mono<Void> launch(ServerWebExchange exchange, Caller caller, SessionKey key, Choices choices) {
        return start("launch", exchange, key, choices, () -> wishes.launch(caller, key, choices));
    }

    Mono<Void> restart(ServerWebExchange exchange, Caller caller, SessionKey key, Choices choices) {
        return start("restart", exchange, key, choices, () -> wishes.restart(caller, key, choices));
    }

    private Mono<Void> start(
            String deed, ServerWebExchange exchange, SessionKey key, Choices choices, Supplier<Session> wish) {
        return reply(
                exchange,
                key,
                deeds.write(
                                Deeds.event(deed, exchange, key)
                                        .with("nodeTier", choices.nodeTier())
                                        .with("imageTag", choices.imageTag()),
                                wish)
                        .then(),
                SessionActions::settled);
    }

    Mono<Void> stop(ServerWebExchange exchange, Caller caller, SessionKey key) {
        Mono<Void> stop = deeds.write(Deeds.event("stop", exchange, key), () -> wishes.stop(key))
                .then(Mono.fromRunnable(() -> requireVisible(caller, key)));
        return reply(exchange, key, stop, phase -> phase == Phase.STOPPED);
    }

    Mono<Void> events(ServerWebExchange exchange, Caller caller, SessionKey key) {
        requireVisible(caller, key);
        return changes.stream(exchange, key.user(), follow(key));
    }

    /** A stored session stays visible to its owner, whatever has become of its app. */
    void requireVisible(Caller caller, SessionKey key) {
        if (index.find(key).isEmpty()) {
            requireOffered(caller, key.app());
        }
    }

    App requireOffered(Caller caller, String name) {
        App app = catalog.find(name).orElseThrow(() -> Failure.of(Refusal.noSuchApp(name)));
        Optional<Refusal> refusal = Admission.ofOffer(app, caller);
        if (refusal.isPresent()) {
            throw Failure.of(refusal.get());
        }
        if (app.fault().isPresent()) {
            throw new Failure(403, "InvalidApp", name + " has a fault. An admin finds the cause in the app's status.");
        }
        return app;
    }

    /** A wait takes its place before the action runs, so that a 429 means that nothing was changed. */
    private Mono<Void> reply(ServerWebExchange exchange, SessionKey key, Mono<Void> action, Predicate<Phase> done) {
        Duration wait = parseWait(exchange.getRequest().getQueryParams().getFirst("wait"));
        Mono<SessionView> now = Mono.fromSupplier(() -> views.of(key));
        Mono<SessionView> outcome = wait.isZero()
                ? action.then(now)
                : changes.held(
                        key.user(),
                        action.then(follow(key)
                                .filter(view -> done.test(view.phase()))
                                .next()
                                .take(wait)
                                .switchIfEmpty(now)));
        return outcome.flatMap(view -> Replies.json(exchange, view));
    }

    private Flux<SessionView> follow(SessionKey key) {
        return changes.of(key.user(), () -> views.of(key));
    }

    private static boolean settled(Phase phase) {
        return phase != Phase.STARTING && phase != Phase.QUEUED;
    }

    static Duration parseWait(@Nullable String text) {
        if (text == null) {
            return Duration.ZERO;
        }
        boolean bareSeconds = text.chars().allMatch(Character::isDigit);
        Duration asked = Durations.parse(bareSeconds ? text + "s" : text)
                .orElseThrow(() -> Failure.invalid(
                        "InvalidWait", "wait", "wait must be a duration such as 30s or 2m, not '" + text + "'."));
        return asked.compareTo(LONGEST_WAIT) > 0 ? LONGEST_WAIT : asked;
    }
}
