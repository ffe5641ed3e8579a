package dev.podbroker.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.store.Subscription;
import dev.podbroker.store.Watchers;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RouteHostsTest {
    private final Running running = new Running();

    @Test
    void aNameIsTheOldestInstancesAppsAndPassesOnWhenThatLetsGoOfIt() {
        running.put("lab-ada", "lab", 2, "shared.example", "lab.example");
        RouteHosts hosts = new RouteHosts(running);
        running.put("web-ada", "web", 1, "shared.example");
        running.put("web-bob", "web", 1, "shared.example");
        assertThat(hosts.appOf("shared.example")).isEqualTo("web");

        running.remove("web-ada");
        assertThat(hosts.appOf("shared.example")).isEqualTo("web");

        running.put("web-bob", "web", 1, "web.example");
        assertThat(hosts.appOf("shared.example")).isEqualTo("lab");
        assertThat(hosts.appOf("web.example")).isEqualTo("web");

        running.remove("lab-ada");
        assertThat(hosts.appOf("shared.example")).isNull();
        assertThat(hosts.appOf("lab.example")).isNull();
    }

    private static final class Running implements Instances {
        private final Map<String, Instance> byId = new HashMap<>();
        private final Watchers<String> watchers = new Watchers<>();

        void put(String id, String app, long createdAt, String... hosts) {
            Stamp.Serving serving = new Stamp.Serving(80, "/", null, "", Map.of(), 60, null);
            Stamp stamp = new Stamp("ada@example.com", app, id, 0, "", "", null, "", serving, null, null);
            List<Route> routes = Stream.of(hosts)
                    .map(host -> new Route(host, "/", null, Route.Headers.NONE, null))
                    .toList();
            Instant time = Instant.ofEpochSecond(createdAt);
            byId.put(
                    id,
                    new Instance(id, id, stamp, Instance.State.STARTED, null, null, time, time, true, routes, null));
            watchers.announce(id);
        }

        void remove(String id) {
            byId.remove(id);
            watchers.announce(id);
        }

        @Override
        public Optional<Instance> find(String sessionId) {
            return Optional.ofNullable(byId.get(sessionId));
        }

        @Override
        public Collection<Instance> all() {
            return byId.values();
        }

        @Override
        public Subscription watch(Consumer<String> changedSessionId) {
            return watchers.add(changedSessionId);
        }

        @Override
        public boolean synced() {
            return true;
        }
    }
}
