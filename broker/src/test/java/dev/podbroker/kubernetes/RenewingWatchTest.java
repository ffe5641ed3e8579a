package dev.podbroker.kubernetes;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.KubernetesResourceList;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.Watch;
import io.fabric8.kubernetes.client.Watcher;
import io.fabric8.kubernetes.client.WatcherException;
import io.fabric8.kubernetes.client.informers.impl.ListerWatcher;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Sinks;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;

/** The real client against a server of watches, with the time limits run by hand. */
class RenewingWatchTest {
    private record Connection(String uri, Sinks.Many<String> events) {
        void send(String version) {
            events.tryEmitNext("""
                    {"type": "MODIFIED", "object": {"apiVersion": "v1", "kind": "ConfigMap",
                     "metadata": {"name": "a", "resourceVersion": "%s"}}}""".formatted(version)).orThrow();
        }
    }

    private final BlockingQueue<Connection> connections = new LinkedBlockingQueue<>();
    private final BlockingQueue<Runnable> timeLimits = new LinkedBlockingQueue<>();
    private final BlockingQueue<String> heard = new LinkedBlockingQueue<>();
    private DisposableServer server;
    private KubernetesClient client;
    private Watch watch;
    private Connection first;
    private Runnable firstLimit;

    @BeforeEach
    @SuppressWarnings("unchecked")
    void watchUpToVersionTwo() throws Exception {
        server = HttpServer.create()
                .host("127.0.0.1")
                .handle((request, response) -> response.sendWebsocket((in, out) -> {
                    var connection =
                            new Connection(request.uri(), Sinks.many().unicast().onBackpressureBuffer());
                    connections.add(connection);
                    return out.sendString(connection.events().asFlux()).then();
                }))
                .bindNow();
        Config config = Config.empty();
        config.setMasterUrl("http://127.0.0.1:" + server.port());
        client = Clients.connect(config);
        var source = (ListerWatcher<ConfigMap, KubernetesResourceList<ConfigMap>>)
                (Object) client.configMaps().inNamespace("broker");
        watch = new RenewingWatch<>(source, timeLimits::add)
                .submitWatch(new ListOptionsBuilder().withResourceVersion("1").build(), new Listener())
                .get(60, TimeUnit.SECONDS);
        first = next(connections);
        firstLimit = next(timeLimits);
        first.send("2");
        assertThat(next(heard)).isEqualTo("2");
    }

    @AfterEach
    void stop() {
        watch.close();
        client.close();
        server.disposeNow();
    }

    @Test
    void aConnectionThatOutlastsItsTimeIsReplacedFromWhereItLeftOff() throws Exception {
        firstLimit.run();

        Connection second = next(connections);
        assertThat(second.uri()).contains("resourceVersion=2", "timeoutSeconds=30");
        second.send("3");
        assertThat(next(heard)).isEqualTo("3");
    }

    @Test
    void aConnectionIsNotClosedAtItsForerunnersTimeButAtItsOwn() throws Exception {
        first.events().tryEmitComplete().orThrow();
        Connection second = next(connections);
        second.send("3");
        assertThat(next(heard)).isEqualTo("3");

        firstLimit.run();
        second.send("4");
        assertThat(next(heard)).isEqualTo("4");

        next(timeLimits).run();
        assertThat(next(connections).uri()).contains("resourceVersion=4");
    }

    @Test
    void aWatchThatWasClosedIsTimedNoMore() throws Exception {
        watch.close();
        assertThat(next(heard)).isEqualTo("closed");

        firstLimit.run();
        assertThat(timeLimits).isEmpty();
    }

    private static <T> T next(BlockingQueue<T> queue) throws InterruptedException {
        return requireNonNull(queue.poll(30, TimeUnit.SECONDS), "nothing came");
    }

    private final class Listener implements Watcher<ConfigMap> {
        @Override
        public void eventReceived(Action action, ConfigMap map) {
            heard.add(map.getMetadata().getResourceVersion());
        }

        @Override
        public boolean reconnecting() {
            return true;
        }

        @Override
        public void onClose() {
            heard.add("closed");
        }

        @Override
        public void onClose(WatcherException cause) {
            heard.add("failed: " + cause.getMessage());
        }
    }
}
