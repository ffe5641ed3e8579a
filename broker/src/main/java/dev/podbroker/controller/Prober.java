package dev.podbroker.controller;

import dev.podbroker.catalog.Durations;
import dev.podbroker.identity.KeySource;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Stamp;
import io.netty.channel.ChannelOption;
import io.netty.resolver.NoopAddressResolverGroup;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;
import reactor.netty.http.client.HttpClient;
import reactor.netty.tcp.TcpClient;

/** Asks starting instances whether they answer, far more often than a kubelet would. */
final class Prober implements AutoCloseable {
    private static final Duration SHORTEST_PAUSE = Duration.ofMillis(15);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(1);
    private static final int CONNECT_MILLIS = 1000;
    private static final Duration ANSWER_LIMIT = Duration.ofSeconds(10);

    private final TcpClient tcp = TcpClient.newConnection()
            .resolver(NoopAddressResolverGroup.INSTANCE)
            .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, CONNECT_MILLIS);
    private final HttpClient http = HttpClient.newConnection()
            .resolver(NoopAddressResolverGroup.INSTANCE)
            .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, CONNECT_MILLIS);
    private final KeySource keys;
    private final Consumer<String> onAnswer;
    private final Map<String, Probe> probes = new ConcurrentHashMap<>();

    private record Probe(String uid, Disposable attempts, AtomicBoolean answered) {}

    Prober(KeySource keys, Consumer<String> onAnswer) {
        this.keys = keys;
        this.onAnswer = onAnswer;
    }

    /** Keeps asking until the instance answers, and then calls back with its session's id. Safe to repeat. */
    void probe(Instance instance) {
        String id = instance.sessionId();
        Probe current = probes.get(id);
        if (instance.address() == null || (current != null && current.uid().equals(instance.uid()))) {
            return;
        }
        forget(id);
        AtomicBoolean answered = new AtomicBoolean();
        long began = System.nanoTime();
        Disposable attempts = askOnce(instance)
                .filter(Boolean::booleanValue)
                .repeatWhenEmpty(misses -> misses.concatMap(miss -> Mono.delay(Durations.pauseAfter(
                        Duration.ofNanos(System.nanoTime() - began), SHORTEST_PAUSE, LONGEST_PAUSE))))
                .subscribe(yes -> {
                    answered.set(true);
                    onAnswer.accept(id);
                });
        probes.put(id, new Probe(instance.uid(), attempts, answered));
    }

    /** Whether the instance answers now. It never fails, and is empty for an instance without an address. */
    Mono<Boolean> askOnce(Instance instance) {
        InetSocketAddress address = instance.address();
        return address == null
                ? Mono.empty()
                : ask(instance, address).timeout(ANSWER_LIMIT).onErrorReturn(false);
    }

    boolean hasAnswered(Instance instance) {
        Probe probe = probes.get(instance.sessionId());
        return probe != null
                && probe.uid().equals(instance.uid())
                && probe.answered().get();
    }

    void forget(String sessionId) {
        Probe probe = probes.remove(sessionId);
        if (probe != null) {
            probe.attempts().dispose();
        }
    }

    @Override
    public void close() {
        probes.keySet().forEach(this::forget);
    }

    private Mono<Boolean> ask(Instance instance, InetSocketAddress address) {
        Stamp.Serving serving = instance.stamp().serving();
        if (serving.readinessPath() == null) {
            return tcp.remoteAddress(() -> address).connect().map(connection -> {
                connection.dispose();
                return true;
            });
        }
        Map<String, String> headers = instance.headers(keys.keys());
        return http.remoteAddress(() -> address)
                .headers(request -> headers.forEach(request::set))
                .get()
                .uri(serving.basePath() + serving.readinessPath())
                .response()
                .map(response -> response.status().code() < 400);
    }
}
