package launch;

import java.util.List;

/** One new user at a time claims a pod from a full pool. */
record Warm(Cluster cluster, Broker broker, Samples samples) {
    private static final int POOL_SIZE = 2;
    private static final int UNTIMED = 2;
    /** For the broker to hear that the new spare answers. */
    private static final int SETTLE_MILLIS = 200;

    void measure(int count) throws Exception {
        // Named after the run, since a pool's namespace is the whole cluster's.
        String app = cluster.namespace();
        String pool = "pool-" + app;
        cluster.applyApp(app, POOL_SIZE);
        for (int i = -UNTIMED; i < count; i++) {
            Checks.await("the pool to fill", () -> sparesIn(pool) == POOL_SIZE);
            Thread.sleep(SETTLE_MILLIS);
            List<String> user = broker.newUsers(1);
            Start start = broker.start(app, user);
            broker.requireOwner(user.get(0), pool, start.pages().get(0));
            broker.stop(app, user);
            if (i >= 0) {
                samples.add("warm", start.millis());
            }
        }
        cluster.deleteApp(app);
        cluster.awaitNone(Cluster.pods(pool));
    }

    private long sparesIn(String pool) throws Exception {
        return Cluster.POD_IP
                .matcher(cluster.get(Cluster.pods(pool) + "?labelSelector=app.broker/spare"))
                .results()
                .count();
    }
}
