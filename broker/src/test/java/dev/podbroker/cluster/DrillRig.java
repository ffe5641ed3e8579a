package dev.podbroker.cluster;

import static dev.podbroker.testing.Waits.eventually;

import dev.podbroker.settings.Routing;
import dev.podbroker.testing.Client;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * Two gateways behind a balancer and two controllers, from the packaged jar and with the rights of infra/rbac.yaml. Each
 * has a line of its own to the API server, which a drill can break.
 */
final class DrillRig implements AutoCloseable {
    /** {@code -Ddrills=full} chooses the long forms. */
    static final boolean FULL = "full".equals(System.getProperty("drills"));

    static final int SPARES = 3;

    record Replica(Broker broker, ApiProxy line) {}

    final Installation installation;
    final List<Replica> gateways = new CopyOnWriteArrayList<>();
    final List<Replica> controllers = new CopyOnWriteArrayList<>();
    /** The gateways to which the balancer gives new connections, in turn. */
    final List<Replica> inService = new CopyOnWriteArrayList<>();

    final DrillApps apps;
    final DrillInvariants invariants;
    final DrillCrowd crowd;

    private final Balancer balancer = new Balancer();
    private final List<String> settings;

    interface Drill {
        void run() throws Exception;
    }

    /** Every replica gets the settings, each as {@code --name=value}. */
    DrillRig(String... settings) throws Exception {
        Cluster.get().requireNodeNetwork();
        this.settings = List.of(settings);
        installation = new Installation();
        invariants = new DrillInvariants(installation);
        for (int i = 0; i < 2; i++) {
            controllers.add(start("controller"));
            gateways.add(start("gateway"));
        }
        replicas().forEach(replica -> replica.broker().awaitReady());
        inService.addAll(gateways);
        AtomicInteger turn = new AtomicInteger();
        balancer.sendTo(() -> {
            List<Replica> open = List.copyOf(inService);
            Broker next = open.get(turn.getAndIncrement() % open.size()).broker();
            return new InetSocketAddress(
                    InetAddress.getLoopbackAddress(), next.client().port());
        });
        apps = DrillApps.addTo(installation, front(), SPARES);
        crowd = new DrillCrowd(front(), apps, FULL ? 4 : 2, FULL ? 4 : 2);
    }

    /** Runs a drill while the crowd is at work, and then checks what they met, and the invariants. */
    void drill(String name, Drill drill) throws Exception {
        long began = System.nanoTime();
        try {
            crowd.start();
            drill.run();
            crowd.finish();
        } finally {
            mend();
            crowd.disperse();
        }
        invariants.check();
        System.out.printf(
                "Drill: %s, %d s: %s%n",
                name, Duration.ofNanos(System.nanoTime() - began).toSeconds(), crowd);
    }

    /** Ends whatever was set on any line. */
    void mend() {
        replicas().forEach(replica -> replica.line().mend());
    }

    /** Returns once every replica has had all its watches working. */
    void awaitWatches() {
        replicas().forEach(replica -> eventually().until(replica.line()::unwatched, Set::isEmpty));
    }

    /** One gateway may hear of a start after the other. */
    void awaitRunningEverywhere(DrillUser user) {
        for (Replica gateway : gateways) {
            Client direct = gateway.broker().client().as(user.person.address());
            eventually().until(() -> direct.session(user.app).field("phase"), "Running"::equals);
        }
    }

    /** Through the balancer, as the sign-in proxy. */
    Client front() {
        return new Client(balancer.port()).with("X-Broker-Proxy-Secret", Broker.PROXY_SECRET);
    }

    DrillUser coldUser() {
        return new DrillUser(front(), apps.cold(), true);
    }

    DrillUser warmUser() {
        return new DrillUser(front(), apps.warm(), false);
    }

    /** Does not wait until it is ready, and puts it in none of the lists. */
    Replica start(String role) throws Exception {
        ApiProxy line = new ApiProxy(installation.cluster.admin());
        String apiUrl = installation.cluster.urlOfLocalPort(line.port());
        return new Replica(
                new Broker(installation, role, Routing.HOST, balancer.url(), apiUrl, settings.toArray(String[]::new)),
                line);
    }

    List<Replica> replicas() {
        return Stream.concat(gateways.stream(), controllers.stream()).toList();
    }

    Lease lease() {
        return installation
                .cluster
                .admin()
                .leases()
                .inNamespace(installation.namespace)
                .withName("pod-broker-controller")
                .get();
    }

    /** The controller that holds the Lease, and says that it leads. */
    Replica leader() {
        return eventually()
                .until(
                        () -> {
                            String claim = "Leading as " + lease().getSpec().getHolderIdentity() + "\n";
                            return controllers.stream()
                                    .filter(replica -> replica.broker().output().contains(claim))
                                    .findFirst();
                        },
                        Optional::isPresent)
                .orElseThrow();
    }

    /** The controller that does not lead, once it is ready to. */
    Replica standby() {
        Replica standby = controllers.get(1 - controllers.indexOf(leader()));
        standby.broker().awaitReady();
        return standby;
    }

    @Override
    public void close() throws IOException {
        invariants.close();
        List<Replica> all = replicas();
        all.forEach(replica -> replica.broker().kill());
        installation.remove();
        balancer.close();
        for (Replica replica : all) {
            replica.line().close();
        }
    }
}
