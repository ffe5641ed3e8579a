package dev.podbroker.gateway;

import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;

/** What the relay has carried. Counting takes no lock and allocates nothing, and reading adds the counts up. */
public final class Traffic {
    private static final int STATUS_CLASSES = 5;

    private final LongAdder toApps = new LongAdder();
    private final LongAdder toClients = new LongAdder();
    private final LongAdder webSockets = new LongAdder();
    private final LongAdder[] replies = new LongAdder[STATUS_CLASSES];
    private final Map<String, LongAdder> errors = new ConcurrentHashMap<>();

    Traffic() {
        Arrays.setAll(replies, each -> new LongAdder());
        // A rate cannot show the first of a series that was not there before.
        Stream.of(
                        "AppUnreachable",
                        "AppClosedConnection",
                        "AppTimedOut",
                        "BadReply",
                        "TooManyConnections",
                        "GatewayFull")
                .forEach(reason -> errors.put(reason, new LongAdder()));
    }

    /** Of bodies and WebSocket frames. */
    public long bytesToApps() {
        return toApps.sum();
    }

    public long bytesToClients() {
        return toClients.sum();
    }

    public long openWebSockets() {
        return webSockets.sum();
    }

    /** Apps' replies by the class of their status, such as {@code 2xx}. */
    public Map<String, Long> replies() {
        Map<String, Long> counts = new TreeMap<>();
        for (int i = 0; i < STATUS_CLASSES; i++) {
            counts.put((i + 1) + "xx", replies[i].sum());
        }
        return counts;
    }

    /** What the relay could not carry, by reason. */
    public Map<String, Long> errors() {
        Map<String, Long> counts = new TreeMap<>();
        errors.forEach((reason, count) -> counts.put(reason, count.sum()));
        return counts;
    }

    void toApp(int bytes) {
        toApps.add(bytes);
    }

    void toClient(int bytes) {
        toClients.add(bytes);
    }

    void webSocketOpened() {
        webSockets.increment();
    }

    void webSocketClosed() {
        webSockets.decrement();
    }

    /** An app may send any number, and those beyond 599 count as 5xx. */
    void replied(int status) {
        replies[Math.max(1, Math.min(STATUS_CLASSES, status / 100)) - 1].increment();
    }

    /** Takes only reasons that the code spells out, so they are few. */
    void failed(String reason) {
        errors.computeIfAbsent(reason, first -> new LongAdder()).increment();
    }
}
