package dev.podbroker.web;

import dev.podbroker.gateway.HandOff;
import dev.podbroker.identity.Caller;
import dev.podbroker.identity.SignIn;
import dev.podbroker.identity.TokenSignIn;
import dev.podbroker.identity.UserRecords;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** The sign-in link, and the launcher's step in signing a browser in on a session's host. */
@Controller
final class SignInController {
    private static final Logger log = LoggerFactory.getLogger(SignInController.class);

    /** Running sessions must stay within reach while the store is down or slow. */
    private static final Duration LONGEST_SAVE = Duration.ofSeconds(2);

    private final SignIn signIn;
    private final HandOff handOff;
    private final UserRecords users;
    private final Workers writers = new Workers("user-records", 4);

    SignInController(SignIn signIn, HandOff handOff, UserRecords users) {
        this.signIn = signIn;
        this.handOff = handOff;
        this.users = users;
    }

    @GetMapping(TokenSignIn.PATH)
    Mono<Void> signIn(@RequestParam(defaultValue = "") String token, ServerWebExchange exchange) {
        if (!(signIn instanceof TokenSignIn byLink)) {
            throw Failure.notFound();
        }
        String cookie = byLink.exchange(token)
                .orElseThrow(
                        () -> new Failure(401, "WrongToken", "This sign-in link is not valid. " + signIn.advice()));
        return Replies.redirect(exchange, 302, "/", cookie);
    }

    @GetMapping(HandOff.VOUCH_PATH)
    Mono<Void> vouch(
            @RequestAttribute(VisitFilter.CALLER) Caller caller,
            @RequestParam(defaultValue = "") String session,
            @RequestParam(defaultValue = "") String nonce,
            @RequestParam(defaultValue = "/") String next,
            ServerWebExchange exchange) {
        String entry = handOff.vouch(caller.user(), session, nonce, next)
                .orElseThrow(() -> new Failure(403, "NotYourSession", "This session is not yours."));
        return saveGroups(caller).then(Mono.defer(() -> Replies.redirect(exchange, 302, entry, null)));
    }

    /** The session's host knows the caller by a cookie that holds no groups, so it reads them from their record. */
    private Mono<Void> saveGroups(Caller caller) {
        if (users.groupsOf(caller.user()).equals(caller.groups())) {
            return Mono.empty();
        }
        return writers.call(() -> {
                    users.save(caller);
                    return caller;
                })
                .timeout(LONGEST_SAVE)
                .doOnError(e -> log.warn("The groups of {} were not saved: {}", caller.user(), e.getMessage()))
                .onErrorComplete()
                .then();
    }
}
