package dev.podbroker.web;

import dev.podbroker.facade.Facade;
import dev.podbroker.gateway.Visit;
import dev.podbroker.gateway.Visits;
import dev.podbroker.identity.Caller;
import dev.podbroker.identity.SignIn;
import dev.podbroker.quota.Quotas;
import dev.podbroker.quota.Sender;
import dev.podbroker.session.SessionKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.http.CacheControl;
import org.springframework.http.HttpHeaders;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpRequestDecorator;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;
import reactor.netty.http.server.HttpServerRequest;
import reactor.util.context.Context;

/** Takes over from the front door: renders its verdicts, and lets only signed-in callers on to our own routes. */
@Component
@Order(Ordered.HIGHEST_PRECEDENCE)
final class VisitFilter implements WebFilter {
    /** The request attribute that holds the {@link Caller}. */
    static final String CALLER = "podbroker.caller";

    /** On a session's host, the request attribute that holds its {@link SessionKey}. */
    static final String SESSION = "podbroker.session";

    /** The request attribute that holds the sender's {@code InetAddress}. */
    static final String CLIENT = "podbroker.client";

    /** The request attribute that is present on the launcher's host only. */
    static final String ON_LAUNCHER = "podbroker.onLauncher";

    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src * data:;"
            + " connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

    private final SignIn signIn;
    private final Failures failures;
    private final ProgressPages progress;
    private final Quotas quotas;

    VisitFilter(SignIn signIn, Failures failures, ProgressPages progress, Quotas quotas) {
        this.signIn = signIn;
        this.failures = failures;
        this.progress = progress;
        this.quotas = quotas;
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        HttpHeaders headers = exchange.getResponse().getHeaders();
        headers.set("Content-Security-Policy", POLICY);
        headers.set("X-Content-Type-Options", "nosniff");
        headers.set("Referrer-Policy", "same-origin");
        headers.setCacheControl(CacheControl.noStore());

        Visit visit = visitOf(exchange.getRequest());
        if (visit instanceof Visit.Redirect redirect) {
            return Replies.redirect(exchange, redirect.status(), redirect.location(), redirect.setCookie());
        }
        if (visit instanceof Visit.Refused refused) {
            if (refused.onLauncher()) {
                exchange.getAttributes().put(ON_LAUNCHER, true);
            }
            if (refused.retryAfterSeconds() > 0) {
                headers.set(HttpHeaders.RETRY_AFTER, String.valueOf(refused.retryAfterSeconds()));
            }
            return failures.answer(exchange, new Failure(refused.status(), refused.cause(), Map.of()), refused.page());
        }
        if (visit instanceof Visit.NotRunning notRunning) {
            return progress.inPlace(exchange, notRunning).contextWrite(contextOf(notRunning.caller()));
        }
        admit(exchange, (Visit.Own) visit);
        Caller caller = exchange.getAttribute(CALLER);
        return caller == null ? chain.filter(exchange) : chain.filter(exchange).contextWrite(contextOf(caller));
    }

    private Context contextOf(Caller caller) {
        return Workers.onBehalfOf(Sender.of(caller), quotas).put(Caller.class, caller);
    }

    private void admit(ServerWebExchange exchange, Visit.Own visit) {
        String path = exchange.getRequest().getPath().value();
        boolean onLauncher = visit.onLauncher();
        Map<String, Object> attributes = exchange.getAttributes();
        if (onLauncher) {
            attributes.put(ON_LAUNCHER, true);
        }
        attributes.put(CLIENT, visit.client());
        if (Visit.Own.isOpen(path, onLauncher)) {
            return;
        }
        Caller caller = visit.caller();
        if (caller == null && onLauncher && (path.equals(SignIn.SIGN_OUT_PATH) || Facade.covers(path))) {
            return;
        }
        if (caller == null) {
            throw new Failure(401, "SignedOut", signIn.advice());
        }
        // An app's scripts run on its session's host, so nothing but that session is to be had there.
        if (onLauncher == OwnSessionController.serves(path)) {
            throw Failure.notFound();
        }
        attributes.put(CALLER, caller);
        if (!onLauncher) {
            SessionKey session = visit.session();
            if (session == null) {
                throw new Failure(403, "NotYourSession", "This session is not yours.");
            }
            attributes.put(SESSION, session);
        }
    }

    private static Visit visitOf(ServerHttpRequest request) {
        List<Visit> found = new ArrayList<>(1);
        HttpServerRequest wire = ServerHttpRequestDecorator.getNativeRequest(request);
        wire.withConnection(connection -> Visits.of(connection).ifPresent(found::add));
        if (found.isEmpty()) {
            throw new IllegalStateException("A request came past the front door");
        }
        return found.get(0);
    }
}
