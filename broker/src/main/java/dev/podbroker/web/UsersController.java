package dev.podbroker.web;

import dev.podbroker.audit.Event;
import dev.podbroker.crds.UserSpec;
import dev.podbroker.identity.Account;
import dev.podbroker.identity.Caller;
import dev.podbroker.identity.Subject;
import dev.podbroker.identity.User;
import dev.podbroker.identity.UserRecords;
import dev.podbroker.session.Moves;
import dev.podbroker.session.SessionIndex;
import java.time.Clock;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** What admins see of users, and do to them. */
@Controller
final class UsersController {
    private static final String API = AdminFilter.API + "/users";

    private static final int USUAL_ROWS = 50;
    private static final int USUALLY_LISTED = 200;

    private final UserRecords users;
    private final SessionIndex index;
    private final Moves moves;
    private final Deeds deeds;
    private final AdminPages console;
    private final Clock clock;

    record UserView(
            String user,
            String id,
            List<String> groups,
            @Nullable String groupsConfirmedAt,
            @Nullable String issuer,
            @Nullable String subject,
            boolean suspended,
            @Nullable String movingTo,
            int tokens,
            int sessions) {}

    UsersController(UserRecords users, SessionIndex index, Moves moves, Deeds deeds, AdminPages console, Clock clock) {
        this.users = users;
        this.index = index;
        this.moves = moves;
        this.deeds = deeds;
        this.console = console;
        this.clock = clock;
    }

    @GetMapping(AdminFilter.PAGES + "/users")
    Mono<Void> page(ServerWebExchange exchange) {
        ListAddress address = ListAddress.of(exchange);
        Paging paging = Paging.of(address.query(), USUAL_ROWS, USUALLY_LISTED);
        return console.page(
                exchange,
                "admin-users",
                () -> Map.of("part", paging.cutOrLast(search(address)).map(this::viewOf), "address", address));
    }

    @GetMapping(API)
    Mono<Void> list(ServerWebExchange exchange) {
        ListAddress address = ListAddress.of(exchange);
        Paging paging = Paging.of(address.query(), USUALLY_LISTED, Paging.LARGEST);
        return console.json(exchange, () -> paging.cut(search(address)).map(this::viewOf));
    }

    @PostMapping(API + "/{address}/{action}")
    Mono<Void> act(
            @RequestAttribute(VisitFilter.CALLER) Caller caller,
            @PathVariable String address,
            @PathVariable String action,
            ServerWebExchange exchange) {
        User user = JsonBody.user("user", address);
        return JsonBody.fields(exchange.getRequest(), "to")
                .flatMap(fields -> {
                    Runnable deed = deedOf(action, caller.user(), user, fields.get("to"));
                    Event event = Deeds.event("admin", exchange)
                            .with("action", action)
                            .with("target", user);
                    return deeds.attempt(event.with("to", fields.get("to")), () -> {
                        deed.run();
                        return viewOf(user);
                    });
                })
                .flatMap(view -> Replies.json(exchange, view));
    }

    private Runnable deedOf(String action, User admin, User user, @Nullable String to) {
        // These would lock the admin out.
        if (user.equals(admin) && Set.of("suspend", "reset", "rename").contains(action)) {
            throw new Failure(403, "NotOnYourself", "Another admin must do that to you.");
        }
        return switch (action) {
            case "suspend" -> () -> users.edit(user, (account, spec) -> spec.suspended = true);
            case "resume" -> () -> users.edit(user, (account, spec) -> spec.suspended = null);
            case "sign-out" -> () -> users.edit(user, this::endEverything);
            case "relink" ->
                () -> users.edit(user, (account, spec) -> {
                    endEverything(account, spec);
                    spec.issuer = null;
                    spec.subject = null;
                });
            case "reset" -> () -> moves.reset(requireKnown(user));
            case "rename" -> {
                User heir = JsonBody.user("to", to);
                // An admin's own address would open another's files to them.
                if (heir.equals(user) || heir.equals(admin)) {
                    throw Failure.invalid(
                            "InvalidField", "to", "The new address must be another one, and not your own.");
                }
                yield () -> moves.rename(requireKnown(user), heir);
            }
            default -> throw Failure.notFound();
        };
    }

    private void endEverything(Account account, UserSpec spec) {
        UserRecords.revoke(account, spec, clock.instant());
    }

    /** A misspelt address would otherwise move nothing, and report success. */
    private User requireKnown(User user) {
        users.refresh(user);
        if (index.of(user).isEmpty() && !users.all().contains(user)) {
            throw new Failure(404, "UserNotFound", user + " has neither a record nor a session.");
        }
        return user;
    }

    private List<User> search(ListAddress address) {
        String wanted = address.get("q").toLowerCase(Locale.ROOT);
        String state = address.get("state");
        if (!List.of("", "active", "suspended").contains(state)) {
            throw Failure.invalid("InvalidQuery", "state", "state must be active or suspended, not '" + state + "'.");
        }
        return Stream.concat(
                        users.all().stream(),
                        index.all().stream().map(session -> session.key().user()))
                .distinct()
                .filter(user -> user.address().toLowerCase(Locale.ROOT).contains(wanted))
                .filter(user -> state.isEmpty() || users.account(user).suspended() == state.equals("suspended"))
                .sorted(Comparator.comparing(User::address))
                .toList();
    }

    private UserView viewOf(User user) {
        Account account = users.account(user);
        Subject subject = account.subject();
        return new UserView(
                user.address(),
                account.user().id(),
                account.groups().stream().sorted().toList(),
                account.confirmedAt() == null ? null : account.confirmedAt().toString(),
                subject == null ? null : subject.issuer(),
                subject == null ? null : subject.id(),
                account.suspended(),
                account.movingTo(),
                account.tokens().size(),
                index.of(user).size());
    }
}
