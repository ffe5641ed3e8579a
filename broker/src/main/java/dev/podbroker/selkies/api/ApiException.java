package dev.podbroker.selkies.api;

import static java.util.Objects.requireNonNull;

import dev.podbroker.catalog.App;
import dev.podbroker.facade.Facade;
import java.util.Map;

/** A call that is answered with a status and a message, and goes no further. */
final class ApiException extends RuntimeException {
    private final int status;
    private final transient Map<String, String> headers;

    ApiException(int status, String message) {
        this(status, message, Map.of());
    }

    private ApiException(int status, String message, Map<String, String> headers) {
        super(message, null, false, false);
        this.status = status;
        this.headers = headers;
    }

    static ApiException notFound() {
        return new ApiException(404, "there is nothing at this address");
    }

    static ApiException allowOnly(String methods) {
        return new ApiException(405, "this address takes " + methods, Map.of("Allow", methods));
    }

    static ApiException movedToPools(App app) {
        String location = "/reservation-broker/" + app.name() + "/";
        return new ApiException(302, "this app is served at " + location, Map.of("Location", location));
    }

    Facade.Reply reply() {
        Facade.Reply reply = Envelopes.message(status, requireNonNull(getMessage()));
        for (Map.Entry<String, String> header : headers.entrySet()) {
            reply = reply.with(header.getKey(), header.getValue());
        }
        return reply;
    }
}
