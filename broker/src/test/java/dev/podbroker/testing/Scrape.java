package dev.podbroker.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.metrics.Meters;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** What a metrics port said. A series is written as Prometheus' text format has it, with ' for ". */
public record Scrape(String text) {

    public static Scrape of(int port) {
        Client.Reply reply = new Client(port).get("/metrics");
        assertThat(reply.status()).isEqualTo(200);
        return new Scrape(reply.body());
    }

    public static Scrape of(Meters meters) {
        return new Scrape(new String(meters.scrape(), UTF_8));
    }

    /** Every series, without the prefix {@code pod_broker_}. */
    public Map<String, Double> series() {
        return text.lines()
                .filter(line -> !line.startsWith("#"))
                .collect(Collectors.toMap(
                        line -> line.substring(0, line.lastIndexOf(' '))
                                .replaceFirst("^pod_broker_", "")
                                .replace('"', '\''),
                        line -> Double.valueOf(line.substring(line.lastIndexOf(' ') + 1))));
    }

    /** The series whose names begin so, and that are not zero. */
    public Map<String, Double> above0(String start) {
        Map<String, Double> some = new TreeMap<>(series());
        some.entrySet().removeIf(each -> !each.getKey().startsWith(start) || each.getValue() == 0);
        return some;
    }
}
