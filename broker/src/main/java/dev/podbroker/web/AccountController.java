package dev.podbroker.web;

import com.google.re2j.Pattern;
import dev.podbroker.catalog.Cause;
import dev.podbroker.catalog.Durations;
import dev.podbroker.identity.Account;
import dev.podbroker.identity.Admins;
import dev.podbroker.identity.Caller;
import dev.podbroker.identity.PersonalTokens;
import dev.podbroker.settings.Addresses;
import dev.podbroker.settings.BrokerSettings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Who the caller is, and their personal tokens. */
@Controller
final class AccountController {
    private static final String TOKENS = "/api/v1/tokens";
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][-_. A-Za-z0-9]{0,62}");
    private static final Duration USUAL_LIFETIME = Duration.ofDays(30);

    private final PersonalTokens tokens;
    private final Admins admins;
    private final boolean minting;
    private final Duration longest;
    private final Deeds deeds;
    private final Pages pages;
    private final BudgetsController budgets;

    record Me(String user, String id, List<String> groups, List<String> staleGroups, boolean admin) {}

    record TokenView(String name, String createdAt, String expiresAt) {
        static TokenView of(Account.Token token) {
            return new TokenView(
                    token.name(),
                    token.createdAt().toString(),
                    token.expiresAt().toString());
        }
    }

    AccountController(
            PersonalTokens tokens,
            Admins admins,
            BrokerSettings settings,
            Addresses addresses,
            Deeds deeds,
            Pages pages,
            BudgetsController budgets) {
        this.tokens = tokens;
        this.admins = admins;
        this.minting = settings.signIn().allowsTokens(addresses.routing());
        this.longest = settings.signIn().tokenMaxAge();
        this.deeds = deeds;
        this.pages = pages;
        this.budgets = budgets;
    }

    @GetMapping("/_broker/account")
    Mono<Void> page(@RequestAttribute(VisitFilter.CALLER) Caller caller, ServerWebExchange exchange) {
        List<Duration> lifetimes = Stream.of(Duration.ofDays(1), Duration.ofDays(7), USUAL_LIFETIME, longest)
                .filter(each -> each.compareTo(longest) <= 0)
                .distinct()
                .toList();
        return budgets.of(caller)
                .flatMap(standing -> pages.send(
                        exchange,
                        200,
                        "account",
                        Map.of(
                                "me",
                                me(caller),
                                "budgets",
                                standing,
                                "tokens",
                                tokensOf(caller),
                                "minting",
                                minting,
                                "lifetimes",
                                TimeChoice.of(lifetimes, USUAL_LIFETIME))));
    }

    @GetMapping("/api/v1/me")
    Mono<Void> me(@RequestAttribute(VisitFilter.CALLER) Caller caller, ServerWebExchange exchange) {
        return Replies.json(exchange, me(caller));
    }

    @GetMapping(TOKENS)
    Mono<Void> list(@RequestAttribute(VisitFilter.CALLER) Caller caller, ServerWebExchange exchange) {
        return Replies.json(exchange, Map.of("items", tokensOf(caller)));
    }

    @PostMapping(TOKENS)
    Mono<Void> mint(@RequestAttribute(VisitFilter.CALLER) Caller caller, ServerWebExchange exchange) {
        if (!minting) {
            throw new Failure(403, "TokensOff", "This broker makes no personal tokens. See broker.sign-in.tokens.");
        }
        if (caller.byToken()) {
            throw new Failure(403, "TokenCannotMint", "A token cannot make another. Sign in to make one.");
        }
        return JsonBody.fields(exchange.getRequest(), "name", "lifetime").flatMap(fields -> {
            String name = fields.getOrDefault("name", "");
            if (!NAME.matches(name)) {
                throw Failure.invalid(
                        "InvalidField",
                        "name",
                        "A name is up to 63 letters, digits, spaces, dots, hyphens or underscores.");
            }
            Duration lifetime = JsonBody.duration(fields, "lifetime", USUAL_LIFETIME, longest);
            return deeds.write(
                            Deeds.event("token-made", exchange)
                                    .with("name", name)
                                    .with("lifetime", Durations.format(lifetime)),
                            () -> minted(tokens.mint(caller, name, lifetime)))
                    .flatMap(made -> Replies.json(
                            exchange,
                            Map.of(
                                    "name",
                                    name,
                                    "expiresAt",
                                    made.stored().expiresAt().toString(),
                                    "token",
                                    made.text())));
        });
    }

    @DeleteMapping(TOKENS + "/{name}")
    Mono<Void> revoke(
            @RequestAttribute(VisitFilter.CALLER) Caller caller,
            @PathVariable String name,
            ServerWebExchange exchange) {
        return deeds.write(Deeds.event("token-revoked", exchange).with("name", name), () -> {
                    if (!tokens.revoke(caller.user(), name)) {
                        throw new Failure(404, "TokenNotFound", "You have no token named " + name + ".");
                    }
                    return tokensOf(caller);
                })
                .flatMap(left -> Replies.json(exchange, Map.of("items", left)));
    }

    private static PersonalTokens.Minted minted(PersonalTokens.Outcome outcome) {
        if (outcome instanceof PersonalTokens.Minted made) {
            return made;
        }
        throw outcome == PersonalTokens.Refused.NAME_TAKEN
                ? new Failure(
                        409, new Cause("TokenNameTaken", "You have a token of that name."), Map.of("field", "name"))
                : new Failure(
                        409, "TooManyTokens", "You may have " + PersonalTokens.MOST_PER_USER + " tokens. Revoke one.");
    }

    private Me me(Caller caller) {
        return new Me(
                caller.user().address(),
                caller.user().id(),
                caller.groups().stream().sorted().toList(),
                caller.staleGroups().stream().sorted().toList(),
                admins.include(caller));
    }

    private List<TokenView> tokensOf(Caller caller) {
        return tokens.of(caller.user()).stream().map(TokenView::of).toList();
    }
}
