package dev.podbroker.controller;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.Durations;
import dev.podbroker.catalog.UseSigns;
import dev.podbroker.crds.Phase;
import dev.podbroker.crds.SessionStatus;
import dev.podbroker.identity.KeySource;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Route;
import dev.podbroker.session.Stamp;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpStatusClass;
import io.netty.resolver.NoopAddressResolverGroup;
import java.io.ByteArrayOutputStream;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Mono;
import reactor.netty.http.client.HttpClient;

/** Asks running instances whether they are in use. It never blocks, so an app that hangs holds up no other session. */
final class IdleProber implements AutoCloseable {
    static final Duration ANSWER_LIMIT = Duration.ofSeconds(5);
    static final int LARGEST_ANSWER = 64 * 1024;

    private final HttpClient http = HttpClient.newConnection().resolver(NoopAddressResolverGroup.INSTANCE);
    private final KeySource keys;
    private final Clock clock;
    private final Duration answerLimit;
    private final Consumer<String> onReading;
    private final Map<String, Subject> subjects = new ConcurrentHashMap<>();

    /** One instance, of which one question is open at a time. */
    private static final class Subject {
        final String uid;
        final AtomicBoolean asking = new AtomicBoolean();
        final Disposable.Swap question = Disposables.swap();
        volatile @Nullable Reading reading;

        Subject(String uid) {
            this.uid = uid;
        }
    }

    /** Calls {@code onReading} with the session's id after every attempt, whatever came of it. */
    IdleProber(KeySource keys, Clock clock, Duration answerLimit, Consumer<String> onReading) {
        this.keys = keys;
        this.clock = clock;
        this.answerLimit = answerLimit;
        this.onReading = onReading;
    }

    @Nullable
    Reading readingOf(@Nullable Instance instance) {
        Subject subject = instance == null ? null : subjects.get(instance.sessionId());
        return instance != null && subject != null && subject.uid.equals(instance.uid()) ? subject.reading : null;
    }

    /** Asks the session's instance if the status that was planned from these facts calls for that. */
    void follow(Facts facts, SessionStatus planned) {
        Instance instance = facts.instance();
        if (instance == null || planned.phase != Phase.RUNNING) {
            forget(facts.session().id());
        } else if (new Countdown(facts, instance, planned).needsReading()
                && Objects.equals(facts.reading(), readingOf(instance))) {
            ask(instance);
        }
    }

    void ask(Instance instance) {
        String id = instance.sessionId();
        Subject known = subjects.get(id);
        if (known != null && !known.uid.equals(instance.uid())) {
            forget(id);
        }
        Subject subject = subjects.computeIfAbsent(id, absent -> new Subject(instance.uid()));
        if (subject.asking.getAndSet(true)) {
            return;
        }
        Instant askedAt = clock.instant();
        Instant earlier =
                Optional.ofNullable(subject.reading).map(Reading::usedAt).orElse(null);
        subject.question.replace(Mono.defer(() -> lastUse(instance))
                .timeout(answerLimit)
                .map(used -> new Reading(askedAt, later(earlier, used), null))
                .onErrorResume(failure -> Mono.just(new Reading(askedAt, earlier, explain(failure))))
                .subscribe(reading -> {
                    subject.reading = reading;
                    subject.asking.set(false);
                    onReading.accept(id);
                }));
    }

    void forget(String sessionId) {
        Subject subject = subjects.remove(sessionId);
        if (subject != null) {
            subject.question.dispose();
        }
    }

    @Override
    public void close() {
        subjects.keySet().forEach(this::forget);
    }

    private Mono<Optional<Instant>> lastUse(Instance instance) {
        Stamp.Serving serving = instance.stamp().serving();
        UseSigns.Probe probe = requireNonNull(serving.useSigns().probe());
        String path = serving.basePath() + probe.path();
        Route route = Route.find(requireNonNullElse(instance.routes(), List.of()), "", path);
        Route.Endpoint routed = route == null ? null : route.endpoint();
        InetSocketAddress address = routed == null ? requireNonNull(instance.address()) : routed.address();
        Map<String, String> headers = instance.headers(keys.keys());
        return http.remoteAddress(() -> address)
                .headers(request -> headers.forEach(request.set(HttpHeaderNames.ACCEPT, "application/json")::set))
                .get()
                .uri(route == null ? path : route.rewritten(path))
                .response((response, body) -> response.status().codeClass() == HttpStatusClass.SUCCESS
                        ? body.asByteArray()
                        : Mono.error(new ProbeAnswer.UnusableException(
                                "The app answered " + response.status().code() + ".")))
                .collect(ByteArrayOutputStream::new, IdleProber::append)
                .map(body -> ProbeAnswer.lastUse(body.toString(UTF_8), probe.field(), clock.instant()));
    }

    private static void append(ByteArrayOutputStream body, byte[] part) {
        if (body.size() + part.length > LARGEST_ANSWER) {
            throw new ProbeAnswer.UnusableException("The answer is longer than " + LARGEST_ANSWER / 1024 + " KiB.");
        }
        body.writeBytes(part);
    }

    private static @Nullable Instant later(@Nullable Instant earlier, Optional<Instant> used) {
        return Stream.concat(Stream.ofNullable(earlier), used.stream())
                .max(Comparator.naturalOrder())
                .orElse(null);
    }

    /** In words that stay the same from one attempt to the next, since they go into the status. */
    private String explain(Throwable failure) {
        if (failure instanceof ProbeAnswer.UnusableException unusable) {
            return requireNonNull(unusable.getMessage());
        }
        return failure instanceof TimeoutException
                ? "The app did not answer within " + Durations.format(answerLimit) + "."
                : "The connection failed.";
    }
}
