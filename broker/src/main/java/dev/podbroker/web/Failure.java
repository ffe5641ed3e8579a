package dev.podbroker.web;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.Cause;
import dev.podbroker.catalog.Refusal;
import dev.podbroker.identity.SignInException;
import java.util.HashMap;
import java.util.Map;
import org.springframework.http.HttpStatus;
import org.springframework.web.ErrorResponse;

/** A request that cannot be met, as its sender is told. */
final class Failure extends RuntimeException {
    private final int status;
    private final transient Cause why;
    private final transient Map<String, String> members;

    /** Takes further members for the problem document. */
    Failure(int status, Cause why, Map<String, String> members) {
        super(why.message(), null, false, false);
        this.status = status;
        this.why = why;
        this.members = members;
    }

    Failure(int status, String reason, String detail) {
        this(status, new Cause(reason, detail), Map.of());
    }

    static Failure of(Refusal refusal) {
        int status = refusal.kind().status();
        String field = refusal.field();
        return new Failure(status, refusal.cause(), field == null ? Map.of() : Map.of("field", field));
    }

    /** One of Spring's own refusals, whose words would otherwise name its internals. */
    static Failure of(ErrorResponse refusal) {
        int status = refusal.getStatusCode().value();
        if (status == 404) {
            return notFound();
        }
        String title = titleOf(status);
        return new Failure(
                status,
                title.replace(" ", ""),
                requireNonNullElse(refusal.getBody().getDetail(), title));
    }

    static Failure invalid(String reason, String field, String detail) {
        return new Failure(400, new Cause(reason, detail), Map.of("field", field));
    }

    static Failure signedOutMeanwhile() {
        return new Failure(401, SignInException.SIGNED_OUT, "Your sign-in ended meanwhile.");
    }

    static Failure notFound() {
        return new Failure(404, "NotFound", "There is nothing at this address.");
    }

    int status() {
        return status;
    }

    Cause why() {
        return why;
    }

    /** The problem document of RFC 9457. */
    Map<String, Object> document() {
        Map<String, Object> document = new HashMap<>(members);
        document.put("type", "about:blank");
        document.put("title", titleOf(status));
        document.put("status", status);
        document.put("reason", why.reason());
        document.put("detail", why.message());
        return document;
    }

    static String titleOf(int status) {
        HttpStatus known = HttpStatus.resolve(status);
        return known == null ? "Error" : known.getReasonPhrase();
    }
}
