package dev.podbroker.web;

import dev.podbroker.audit.Audit;
import dev.podbroker.audit.Event;
import dev.podbroker.gateway.HandOff;
import dev.podbroker.identity.Account;
import dev.podbroker.identity.Caller;
import dev.podbroker.identity.Gate;
import dev.podbroker.identity.SignIn;
import dev.podbroker.identity.SignInException;
import dev.podbroker.identity.TokenSignIn;
import dev.podbroker.identity.User;
import dev.podbroker.identity.UserRecords;
import dev.podbroker.provider.OidcSignIn;
import dev.podbroker.settings.BrokerSettings;
import io.netty.handler.codec.http.HttpHeaders;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.server.reactive.ServerHttpRequestDecorator;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;
import reactor.netty.http.server.HttpServerRequest;

/** Signing in and out on the launcher's host, and its step in signing a browser in on other hosts. */
@Controller
final class SignInController {
    private static final Logger log = LoggerFactory.getLogger(SignInController.class);
    private static final String SET_COOKIE = "Set-Cookie";

    /** Running sessions must stay within reach while the store is down or slow. */
    private static final Duration LONGEST_SAVE = Duration.ofSeconds(2);

    private final Gate gate;
    private final SignIn signIn;
    private final HandOff handOff;
    private final UserRecords users;
    private final Optional<String> signOutUrl;
    private final Audit audit;
    private final Deeds deeds;
    private final Pages pages;
    private final Clock clock;

    /** Apart from those that write, so that a slow provider holds up no launch. */
    private final Workers workers = new Workers("sign-in", 16);

    SignInController(
            Gate gate,
            HandOff handOff,
            UserRecords users,
            BrokerSettings settings,
            Audit audit,
            Deeds deeds,
            Pages pages,
            Clock clock) {
        this.gate = gate;
        this.signIn = gate.signIn();
        this.handOff = handOff;
        this.users = users;
        this.signOutUrl = Optional.ofNullable(settings.signIn().signOutUrl());
        this.audit = audit;
        this.deeds = deeds;
        this.pages = pages;
        this.clock = clock;
    }

    @GetMapping(SignIn.PATH)
    Mono<Void> signIn(
            @RequestParam(defaultValue = "") String token,
            @RequestParam(defaultValue = "/") String next,
            ServerWebExchange exchange) {
        if (signIn instanceof OidcSignIn oidc) {
            return toProvider(exchange, oidc, next, false);
        }
        if (!(signIn instanceof TokenSignIn byLink)) {
            throw Failure.notFound();
        }
        User user = byLink.exchange(token)
                .orElseThrow(
                        () -> new Failure(401, "WrongToken", "This sign-in link is not valid. " + signIn.advice()));
        return welcome(exchange, users.account(user), "/");
    }

    @GetMapping(SignIn.CALLBACK_PATH)
    Mono<Void> callback(@RequestParam Map<String, String> query, ServerWebExchange exchange) {
        if (!(signIn instanceof OidcSignIn oidc)) {
            throw Failure.notFound();
        }
        HttpHeaders headers = headersOf(exchange);
        return workers.call(() -> oidc.flow().finish(headers, query)).flatMap(finished -> {
            User user = finished.proof().user();
            // Else the provider's own session would sign a lost laptop straight back in.
            if (finished.authenticatedAt() == null || !users.account(user).revokes(finished.authenticatedAt())) {
                return workers.call(() -> gate.signedIn(finished.proof()))
                        .flatMap(account -> welcome(exchange, account, finished.next()));
            }
            return finished.afresh()
                    ? Mono.error(new SignInException(
                            401,
                            "Revoked",
                            "An admin has signed you out. Sign out at the provider, and in again.",
                            user))
                    : toProvider(exchange, oidc, finished.next(), true);
        });
    }

    /** Signs the user out in every browser. Someone whose cookie is refused may still drop it, and leave the provider. */
    @PostMapping(SignIn.SIGN_OUT_PATH)
    Mono<Void> signOut(ServerWebExchange exchange) {
        Caller caller = exchange.getAttribute(VisitFilter.CALLER);
        Mono<?> recorded = caller == null
                ? Mono.empty()
                : deeds.write(
                        Deeds.event("sign-out", exchange),
                        () -> users.edit(
                                caller.user(), (account, spec) -> UserRecords.signOut(account, spec, clock.instant())));
        Mono<Optional<String>> onward = workers.call(() -> signOutUrl.or(signIn::signOutUrl))
                .onErrorReturn(SignInException.class, Optional.empty());
        return recorded.then(onward).flatMap(url -> {
            var headers = exchange.getResponse().getHeaders();
            signIn.cookie()
                    .ifPresent(own -> headers.add(SET_COOKIE, own.cookie().clear()));
            // Our pages' policy would stop a form's redirect to another site.
            url.ifPresent(address -> headers.set("Refresh", "0; url=" + address));
            exchange.getAttributes().remove(VisitFilter.CALLER);
            return pages.send(
                    exchange,
                    200,
                    "signed-out",
                    Map.of("byLink", signIn instanceof TokenSignIn, "onward", url.orElse("")));
        });
    }

    @GetMapping(HandOff.VOUCH_PATH)
    Mono<Void> vouch(
            @RequestAttribute(VisitFilter.CALLER) Caller caller,
            @RequestParam Map<String, String> query,
            ServerWebExchange exchange) {
        return saveGroups(caller).then(Mono.defer(() -> {
            String entry = handOff.vouch(caller, users.account(caller.user()), query)
                    .orElseThrow(() -> new Failure(
                            403, "NotYourSession", "This session is not yours, and is not shared with you."));
            return Replies.redirect(exchange, 302, entry, null);
        }));
    }

    private Mono<Void> toProvider(ServerWebExchange exchange, OidcSignIn oidc, String next, boolean afresh) {
        HttpHeaders headers = headersOf(exchange);
        return workers.call(() -> oidc.flow().begin(headers, next, afresh))
                .flatMap(begun -> Replies.redirect(exchange, 302, begun.location(), begun.setCookie()));
    }

    private Mono<Void> welcome(ServerWebExchange exchange, Account account, String next) {
        audit.record(new Event("sign-in").by(account.user(), exchange.getAttribute(VisitFilter.CLIENT)));
        return Replies.redirect(
                exchange, 302, next, signIn.cookie().orElseThrow().begin(account));
    }

    /** Other hosts know the caller by a cookie that holds no groups, so they read them from the record. */
    private Mono<Void> saveGroups(Caller caller) {
        return workers.call(() -> {
                    users.save(caller);
                    return caller;
                })
                .timeout(LONGEST_SAVE)
                .doOnError(e -> log.warn("The groups of {} were not saved: {}", caller.user(), e.getMessage()))
                .onErrorComplete()
                .then();
    }

    private static HttpHeaders headersOf(ServerWebExchange exchange) {
        HttpServerRequest wire = ServerHttpRequestDecorator.getNativeRequest(exchange.getRequest());
        return wire.requestHeaders();
    }
}
