package launch;

import java.util.List;
import java.util.concurrent.Callable;

/** Brings a new JVM to the state of one that has served for a while, with its code compiled. */
record WarmUp(Cluster cluster, Broker broker) {
    private static final String PARKED = "parked";
    private static final int USERS = 4;
    private static final int PAGES_A_LAUNCH = 3;

    /** The pods of these launches get no node, so they cost the broker its usual work and the kubelet none. */
    void run(int launches) throws Exception {
        cluster.apply(PARKED, Manifests.parkedApp(PARKED));
        Checks.await("the app to be listed", () -> broker.lists(PARKED));
        Start.atOnce(broker.newUsers(USERS).stream()
                .<Callable<String>>map(user -> () -> {
                    for (int i = 0; i < launches / USERS; i++) {
                        broker.launchAndAbandon(PARKED, user);
                    }
                    return user;
                })
                .toList());
        cluster.deleteApp(PARKED);

        List<String> reader = broker.newUsers(1);
        Start start = broker.start(Manifests.APP, reader);
        for (int i = 0; i < PAGES_A_LAUNCH * launches; i++) {
            broker.visit(Manifests.APP, reader.get(0));
        }
        broker.stopCold(reader, start);
    }
}
