package dev.podbroker.web;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.audit.Event;
import dev.podbroker.catalog.Catalog;
import dev.podbroker.catalog.Durations;
import dev.podbroker.identity.Caller;
import dev.podbroker.session.GuestList;
import dev.podbroker.session.Session;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.session.SessionKey;
import dev.podbroker.session.SessionViews;
import dev.podbroker.session.Shares;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Lets an owner share a session. It is served on the launcher's host only, out of reach of any app's scripts. */
@Controller
final class ShareController {
    private static final String API = "/api/v1/sessions/{app}/shares";
    private static final String PAGE = "/_broker/share/{app}";
    private static final Duration USUAL = Duration.ofHours(8);
    private static final int LONGEST_GROUP = 254;

    private final Shares shares;
    private final Catalog catalog;
    private final SessionIndex index;
    private final SessionViews views;
    private final Changes changes;
    private final Deeds deeds;
    private final Pages pages;
    private final Clock clock;

    record Item(@Nullable String user, @Nullable String group, String until) {}

    /** The address to pass on, who may use it, and the guests who are there now. */
    record Sharing(String url, List<Item> items, List<String> connected) {}

    ShareController(
            Shares shares,
            Catalog catalog,
            SessionIndex index,
            SessionViews views,
            Changes changes,
            Deeds deeds,
            Pages pages,
            Clock clock) {
        this.shares = shares;
        this.catalog = catalog;
        this.index = index;
        this.views = views;
        this.changes = changes;
        this.deeds = deeds;
        this.pages = pages;
        this.clock = clock;
    }

    @GetMapping(PAGE)
    Mono<Void> page(
            @RequestAttribute(VisitFilter.CALLER) Caller caller, @PathVariable String app, ServerWebExchange exchange) {
        SessionKey key = stored(exchange, caller, app);
        shares.whyOff(app).ifPresent(refusal -> {
            throw Failure.of(refusal);
        });
        List<Duration> times =
                List.of(Duration.ofHours(1), USUAL, Duration.ofDays(1), Duration.ofDays(7), Shares.LONGEST);
        return pages.send(
                exchange,
                200,
                "share",
                Map.of(
                        "badge", Badge.of(app, catalog.find(app).orElse(null)),
                        "name", requireNonNullElse(key.name(), ""),
                        "sharing", sharingOf(key),
                        "links", Links.of(app, key.name()).share(),
                        "times", TimeChoice.of(times, USUAL)));
    }

    @GetMapping(PAGE + "/events")
    Mono<Void> events(
            @RequestAttribute(VisitFilter.CALLER) Caller caller, @PathVariable String app, ServerWebExchange exchange) {
        SessionKey key = stored(exchange, caller, app);
        Flux<String> fragments = changes.of(key.user(), () -> sharingOf(key))
                .concatMap(sharing -> pages.render(
                        "guests",
                        Map.of(
                                "sharing",
                                sharing,
                                "links",
                                Links.of(app, key.name()).share())));
        return changes.stream(exchange, key.user(), fragments);
    }

    @GetMapping(API)
    Mono<Void> list(
            @RequestAttribute(VisitFilter.CALLER) Caller caller, @PathVariable String app, ServerWebExchange exchange) {
        return Replies.json(exchange, sharingOf(stored(exchange, caller, app)));
    }

    @PostMapping(API)
    Mono<Void> grant(
            @RequestAttribute(VisitFilter.CALLER) Caller caller, @PathVariable String app, ServerWebExchange exchange) {
        SessionKey key = Links.keyOf(exchange, caller, app);
        return JsonBody.fields(exchange.getRequest(), "user", "group", "lifetime")
                .flatMap(fields -> {
                    Shares.Guest guest = guestIn(fields);
                    if (guest.equals(Shares.Guest.of(caller.user()))) {
                        throw Failure.invalid("InvalidField", "user", "The session is yours already.");
                    }
                    Duration lifetime = JsonBody.duration(fields, "lifetime", USUAL, Shares.LONGEST);
                    return deeds.write(
                            event("share", exchange, key, guest).with("lifetime", Durations.format(lifetime)),
                            () -> shares.grant(key, guest, lifetime));
                })
                .flatMap(until -> Replies.json(exchange, sharingOf(key)));
    }

    @DeleteMapping(API)
    Mono<Void> revoke(
            @RequestAttribute(VisitFilter.CALLER) Caller caller, @PathVariable String app, ServerWebExchange exchange) {
        SessionKey key = Links.keyOf(exchange, caller, app);
        Shares.Guest guest = guestIn(exchange.getRequest().getQueryParams().toSingleValueMap());
        return deeds.write(event("share-revoked", exchange, key, guest), () -> {
                    if (!shares.revoke(key, guest)) {
                        throw new Failure(404, "ShareNotFound", "The session has no such share.");
                    }
                    return sharingOf(key);
                })
                .flatMap(sharing -> Replies.json(exchange, sharing));
    }

    private SessionKey stored(ServerWebExchange exchange, Caller caller, String app) {
        return index.find(Links.keyOf(exchange, caller, app))
                .orElseThrow(() -> Failure.of(Shares.NOT_LAUNCHED))
                .key();
    }

    private Sharing sharingOf(SessionKey key) {
        Optional<Session> session = index.find(key);
        return new Sharing(
                views.of(key).url(),
                session.map(shares::of).orElse(List.of()).stream()
                        .map(share -> new Item(
                                share.guest().user(),
                                share.guest().group(),
                                share.until().toString()))
                        .toList(),
                session.map(stored -> GuestList.of(stored, clock.instant()).everyone())
                        .orElse(List.of()));
    }

    private static Shares.Guest guestIn(Map<String, String> fields) {
        String user = fields.get("user");
        String group = fields.get("group");
        if ((user == null) == (group == null)) {
            throw Failure.invalid("InvalidField", "user", "Name either a user or a group.");
        }
        if (group == null) {
            return Shares.Guest.of(JsonBody.user("user", user));
        }
        if (group.length() > LONGEST_GROUP || group.chars().anyMatch(Character::isISOControl)) {
            throw Failure.invalid("InvalidField", "group", "A group's name is one line of at most 254 characters.");
        }
        return new Shares.Guest(null, group);
    }

    private static Event event(String name, ServerWebExchange exchange, SessionKey key, Shares.Guest guest) {
        return Deeds.event(name, exchange, key).with("guest", guest.user()).with("group", guest.group());
    }
}
