package dev.podbroker.gateway;

import io.netty.util.AttributeKey;
import java.util.Optional;
import reactor.netty.Connection;

/** Hands a {@link Visit} from the front door to the web layer. A connection carries one request at a time. */
public final class Visits {
    /** Every visit but an {@link Visit.Own} arrives as a GET (or HEAD) of this path, however odd its own target was. */
    public static final String PATH = "/_broker/visit";

    static final AttributeKey<Visit> KEY = AttributeKey.valueOf(Visits.class, "visit");

    private Visits() {}

    public static Optional<Visit> of(Connection connection) {
        return Optional.ofNullable(connection.channel().attr(KEY).get());
    }
}
