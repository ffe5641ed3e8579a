package dev.podbroker.web;

import dev.podbroker.audit.Audit;
import dev.podbroker.audit.Event;
import dev.podbroker.catalog.RefusedException;
import dev.podbroker.identity.Caller;
import dev.podbroker.identity.SignIn;
import dev.podbroker.identity.SignInException;
import dev.podbroker.identity.User;
import dev.podbroker.quota.LimitException;
import dev.podbroker.quota.Quotas;
import dev.podbroker.store.Json;
import dev.podbroker.store.StoreException;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.webflux.error.ErrorWebExceptionHandler;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.stereotype.Component;
import org.springframework.web.ErrorResponse;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.util.DisconnectedClientHelper;
import reactor.core.publisher.Mono;

/** Answers every error, Spring's included: with a page for a browser, else with a problem document. */
@Component
@Order(Ordered.HIGHEST_PRECEDENCE)
final class Failures implements ErrorWebExceptionHandler {
    private static final Logger log = LoggerFactory.getLogger(Failures.class);
    static final String RETRY_AFTER_SECONDS = "2";

    /** The refusals that every page would give, so that the only way on is to be someone else. */
    private static final Set<String> SHUT_OUT = Set.of(
            "AccountMismatch", "ClaimMissing", "ClaimRequired", "DomainNotAllowed", "Suspended", "UnverifiedAddress");

    private final Pages pages;
    private final SignIn signIn;
    private final Audit audit;
    private final Quotas quotas;

    Failures(Pages pages, SignIn signIn, Audit audit, Quotas quotas) {
        this.pages = pages;
        this.signIn = signIn;
        this.audit = audit;
        this.quotas = quotas;
    }

    @Override
    public Mono<Void> handle(ServerWebExchange exchange, Throwable error) {
        if (exchange.getResponse().isCommitted()) {
            return Mono.error(error);
        }
        if (error instanceof ErrorResponse refusal) {
            exchange.getResponse().getHeaders().putAll(refusal.getHeaders());
        }
        if (error instanceof LimitException limit) {
            exchange.getResponse().getHeaders().set(HttpHeaders.RETRY_AFTER, String.valueOf(limit.retryAfterSeconds()));
        }
        boolean page = exchange.getRequest().getHeaders().getOrEmpty(HttpHeaders.ACCEPT).stream()
                .anyMatch(accepted -> accepted.contains(MediaType.TEXT_HTML_VALUE));
        Failure failure = explain(exchange.getRequest(), error);
        if (failure.status() == 401 || failure.status() == 403) {
            audit(exchange, failure, error instanceof SignInException refused ? refused.user() : null);
        }
        return answer(exchange, failure, page);
    }

    /** The front door has audited its own refusals. */
    private void audit(ServerWebExchange exchange, Failure failure, @Nullable User named) {
        Caller caller = exchange.getAttribute(VisitFilter.CALLER);
        ServerHttpRequest request = exchange.getRequest();
        audit.refusal(Event.refusal(
                failure.status(),
                failure.why().reason(),
                caller == null ? named : caller.user(),
                exchange.getAttribute(VisitFilter.CLIENT),
                String.valueOf(request.getURI().getHost()),
                request.getPath().value()));
    }

    Mono<Void> answer(ServerWebExchange exchange, Failure failure, boolean page) {
        int status = failure.status();
        HttpHeaders headers = exchange.getResponse().getHeaders();
        if ((status == 429 || status == 503) && !headers.containsHeader(HttpHeaders.RETRY_AFTER)) {
            headers.set(HttpHeaders.RETRY_AFTER, RETRY_AFTER_SECONDS);
        }
        if (status == 401) {
            headers.set(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
        }
        if (!page) {
            return sendDocument(exchange, failure);
        }
        // Anyone can cause these pages, so together they get one sender's share of the threads that render.
        return pages.send(
                        exchange,
                        status,
                        "failure",
                        Map.of(
                                "status", status,
                                "heading", heading(status),
                                "why", failure.why(),
                                "signsIn", signIn.redirects(),
                                "shutOut", SHUT_OUT.contains(failure.why().reason())))
                .contextWrite(Workers.onBehalfOf("The drawing of error pages", quotas))
                .onErrorResume(LimitException.class, busy -> sendDocument(exchange, failure));
    }

    private static Mono<Void> sendDocument(ServerWebExchange exchange, Failure failure) {
        return Replies.send(
                exchange, failure.status(), MediaType.APPLICATION_PROBLEM_JSON, Json.text(failure.document()));
    }

    private static Failure explain(ServerHttpRequest request, Throwable error) {
        if (error instanceof Failure failure) {
            return failure;
        }
        if (error instanceof LimitException limit) {
            return new Failure(429, limit.why(), Map.of());
        }
        if (error instanceof SignInException refused) {
            return new Failure(refused.status(), refused.reason(), refused.getMessage());
        }
        if (error instanceof RefusedException refused) {
            return Failure.of(refused.refusal());
        }
        if (error instanceof StoreException) {
            // Its message may name the API server and our service account, so it goes to the log only.
            log.warn("{} {} failed: {}", request.getMethod(), request.getPath(), error.getMessage());
            return new Failure(
                    503,
                    "StoreUnavailable",
                    "The broker cannot record changes just now. Running sessions are not affected. Try again shortly.");
        }
        if (error instanceof ErrorResponse refusal && refusal.getStatusCode().is4xxClientError()) {
            return Failure.of(refusal);
        }
        if (!DisconnectedClientHelper.isClientDisconnectedException(error)) {
            log.error("{} {} failed", request.getMethod(), request.getPath(), error);
        }
        return new Failure(500, "InternalError", "The broker met an error of its own. Its log has the cause.");
    }

    private static String heading(int status) {
        return switch (status) {
            case 401 -> "You are not signed in";
            case 403 -> "You do not have access";
            case 404 -> "Not found";
            case 500 -> "Something went wrong";
            case 502, 504 -> "The app did not answer";
            case 429, 503 -> "Not available just now";
            default -> "That request was refused";
        };
    }
}
