package dev.podbroker.session;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.Cause;
import dev.podbroker.catalog.Choices;
import dev.podbroker.catalog.Variables;
import dev.podbroker.identity.HeaderSignIn;
import dev.podbroker.identity.Keys;
import dev.podbroker.identity.User;
import dev.podbroker.store.Json;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A pod or process that runs a session, or waits in a pool for one.
 *
 * @param sessionId for a spare, its own name
 * @param uid never used again, unlike the address
 * @param cause what it is waiting for, what troubles it, or what ended it
 * @param address where it listens, once it has started
 * @param startedAt when the app's program began to run
 * @param answering whether the back end has itself seen the app pass its readiness check
 * @param routes in the order in which they are tried; null if every request goes to {@code address}
 * @param pod null unless the instance is one pod
 */
public record Instance(
        String sessionId,
        String uid,
        Stamp stamp,
        State state,
        @Nullable Cause cause,
        @Nullable InetSocketAddress address,
        Instant createdAt,
        @Nullable Instant startedAt,
        boolean answering,
        @Nullable List<Route> routes,
        @Nullable PodFacts pod) {

    public enum State {
        /** Waiting for a node, a volume or an image. */
        PENDING,
        /** The program runs. It may not answer yet. */
        STARTED,
        /** The program ended with code 0. */
        EXITED,
        /** It crashed, ran out of memory or cannot start. Another try would likely end the same way. */
        FAILED,
        /** It was taken away from outside, as by an eviction, and should be replaced. */
        LOST,
        TERMINATING
    }

    /** One that takes every request at its address. */
    public Instance(
            String sessionId,
            String uid,
            Stamp stamp,
            State state,
            @Nullable Cause cause,
            @Nullable InetSocketAddress address,
            Instant createdAt,
            @Nullable Instant startedAt,
            boolean answering) {
        this(sessionId, uid, stamp, state, cause, address, createdAt, startedAt, answering, null, null);
    }

    /** The name of the pod. That of a warm one is not its session's id. */
    public String name() {
        return requireNonNullElse(stamp.warmName(), sessionId);
    }

    /** Its {@code BROKER_SECRET}, which a claim leaves as it is. */
    public String secret(Keys keys) {
        return keys.instanceSecret(name(), stamp.nonce());
    }

    /** Whether it waits in a pool, and is nobody's yet. */
    public boolean isSpare() {
        return stamp.warmName() != null && stamp.user().isEmpty();
    }

    /** This spare, which has answered, as it will be once the session has claimed it. */
    public Instance claimedBy(SessionKey key, String resource, long run, Choices choices) {
        Stamp claimed = new Stamp(
                key.user().address(),
                stamp.app(),
                resource,
                run,
                stamp.revision(),
                Json.digest(choices),
                stamp.tier(),
                stamp.nonce(),
                stamp.serving(),
                stamp.warmName(),
                stamp.nodeLabel());
        return new Instance(key.id(), uid, claimed, state, cause, address, createdAt, startedAt, true, routes, pod);
    }

    public boolean belongsTo(User user) {
        return stamp.user().equals(user.address());
    }

    public Instance with(State newState, @Nullable Cause newCause) {
        return new Instance(
                sessionId, uid, stamp, newState, newCause, address, createdAt, startedAt, answering, routes, pod);
    }

    public boolean alive() {
        return state == State.PENDING || state == State.STARTED;
    }

    /** The app's own request headers, with the instance's secret filled in, and as bytes of UTF-8. */
    public Map<String, String> headers(Keys keys) {
        Map<String, String> values = Map.of(Variables.SECRET, secret(keys), Variables.USER, stamp.user());
        Map<String, String> headers = new LinkedHashMap<>();
        stamp.serving().headers().forEach((name, template) -> headers.put(name, Variables.expand(template, values)));
        if (!isSpare()) {
            headers.put(HeaderSignIn.EMAIL.toString(), stamp.user());
        }
        headers.replaceAll((name, value) -> new String(value.trim().getBytes(UTF_8), ISO_8859_1));
        return headers;
    }
}
