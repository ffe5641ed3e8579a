package dev.podbroker.channel;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podbroker.catalog.RefusedException;
import dev.podbroker.identity.KeySource;
import dev.podbroker.identity.Signatures;
import dev.podbroker.store.Json;
import io.netty.channel.ChannelOption;
import java.net.ConnectException;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Mono;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.client.HttpClientResponse;
import reactor.netty.resources.LoopResources;
import reactor.util.retry.Retry;

/** Calls a controller in another process. Each call has a connection of its own, so none sticks to a replica that has gone. */
public final class RemoteLine implements Channel.Line, AutoCloseable {
    /** Of one operation, from one gateway at once. One more is told that the controller is busy. */
    static final int MOST_CALLS = 64;

    private static final int CONNECT_MILLIS = 2000;
    private static final Logger log = LoggerFactory.getLogger(RemoteLine.class);

    private final URI url;
    private final Signatures signatures;
    private final Clock clock;
    private final LoopResources loop = LoopResources.create("channel-line", 1, true);
    private final HttpClient client;
    private final Map<String, Semaphore> places = new ConcurrentHashMap<>();
    private final AtomicBoolean failing = new AtomicBoolean();

    public RemoteLine(URI url, KeySource keys, Clock clock) {
        this.url = url;
        this.signatures = Envelope.signatures(keys);
        this.clock = clock;
        this.client = HttpClient.newConnection()
                .runOn(loop)
                .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, CONNECT_MILLIS)
                .disableRetry(true);
    }

    /** For a gateway that has not been told where the controllers are. */
    public static Channel.Line none() {
        return (operation, request) -> Mono.error(Channel.unavailable(
                "NoController", "This needs a controller, and the gateway knows of none: set broker.channel.url."));
    }

    /** Only a call that was never sent is tried again, when it may reach another replica. */
    @Override
    public Mono<String> send(String operation, String request) {
        return Mono.using(
                () -> takePlace(operation),
                place -> Mono.defer(() -> post(Envelope.around(operation, request, clock.instant()), request))
                        .retryWhen(Retry.max(2)
                                .filter(ConnectException.class::isInstance)
                                .onRetryExhaustedThrow((retry, last) -> last.failure()))
                        .doOnNext(answer -> failing.set(false))
                        .onErrorMap(this::noController),
                Semaphore::release);
    }

    @Override
    public void close() {
        loop.disposeLater(Duration.ZERO, Duration.ofSeconds(1)).subscribe();
    }

    private Semaphore takePlace(String operation) {
        Semaphore free = places.computeIfAbsent(operation, name -> new Semaphore(MOST_CALLS));
        if (!free.tryAcquire()) {
            throw Channel.busy();
        }
        return free;
    }

    private Mono<String> post(Envelope call, String request) {
        return client.headers(headers -> headers.set(Envelope.HEADER, call.header())
                        .set(Envelope.SIGNATURE, signatures.sign(call.asCall())))
                .post()
                .uri(url.resolve(Envelope.PATH + call.operation()))
                .send((head, out) -> out.sendString(Mono.just(request), UTF_8))
                .response((response, body) ->
                        Bodies.text(body, Channel.LARGEST_REPLY).map(text -> verified(call, response, text)))
                .single();
    }

    private String verified(Envelope call, HttpClientResponse response, String body) {
        if (response.status().code() != 200) {
            throw new IllegalStateException("the call was refused with "
                    + response.status().code() + ": " + Json.text(body.substring(0, Math.min(body.length(), 200))));
        }
        if (!signatures.verify(call.asAnswer(body), response.responseHeaders().get(Envelope.SIGNATURE, ""))) {
            throw new IllegalStateException("the answer is not signed with a key of this gateway's");
        }
        return body;
    }

    private RefusedException noController(Throwable failure) {
        if (!failing.getAndSet(true)) {
            log.warn("No controller answers at {}: {}", url, failure.getMessage());
        }
        return Channel.unavailable(
                "NoController",
                "No controller answers just now. Running sessions are not affected. Try again shortly.");
    }
}
