package dev.podbroker.metrics;

import dev.podbroker.gateway.Drain;
import dev.podbroker.gateway.Traffic;
import dev.podbroker.quota.Limit;
import dev.podbroker.quota.Quotas;
import java.util.stream.Stream;

/** What one gateway carries. Each replica tells its own share. */
public final class GatewayMetrics {
    private GatewayMetrics() {}

    public static void add(Meters meters, Traffic traffic, Drain drain, Quotas quotas, int mostConnections) {
        meters.total(
                "relay_bytes",
                "Bytes of bodies and WebSocket frames between clients and apps.",
                out -> {
                    out.call((double) traffic.bytesToApps(), "to_app");
                    out.call((double) traffic.bytesToClients(), "to_client");
                },
                "direction");
        meters.total(
                "relay_replies",
                "Replies of apps, by the class of their status.",
                out -> traffic.replies().forEach((status, count) -> out.call(count.doubleValue(), status)),
                "status");
        meters.total(
                "relay_errors",
                "Requests that the relay could not carry to their end.",
                out -> traffic.errors().forEach((reason, count) -> out.call(count.doubleValue(), reason)),
                "reason");
        meters.total(
                "fair_use_refusals",
                "Requests refused and connections ended at a limit of broker.fair-use.",
                out -> Stream.of(Limit.values())
                        .forEach(limit -> out.call((double) quotas.timesMet(limit), limit.label())),
                "limit");
        meters.gauge("relay_websockets", "Open WebSockets.", out -> out.call((double) traffic.openWebSockets()));
        meters.gauge("connections", "Open connections of clients.", out -> out.call(drain.connections()));
        meters.gauge("connections_limit", "The most connections that are served.", out -> out.call(mostConnections));
        meters.flag("draining", "Whether this gateway is shutting down.", drain::begun);
    }
}
