package launch;

import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** From applying a new app to the broker's listing it. */
record Apply(Path files, Cluster cluster, Broker broker, Samples samples) {
    private static final int UNTIMED = 2;
    private static final int POLL_MILLIS = 5;
    private static final int SETTLE_MILLIS = 100;

    void measure(int rounds) throws Exception {
        for (int round = 0; round < UNTIMED + rounds; round++) {
            byKubectl("kubectl-" + round, round >= UNTIMED);
            byRequest("request-" + round, round >= UNTIMED);
        }
    }

    /** The clock starts before kubectl does. */
    private void byKubectl(String app, boolean counts) throws Exception {
        Path manifest = Files.writeString(files.resolve("app.yaml"), Manifests.app(app, 0));
        ProcessBuilder command = new ProcessBuilder(
                        "kubectl", "apply", "--namespace", cluster.namespace(), "--filename", manifest.toString())
                .redirectOutput(Redirect.DISCARD)
                .redirectError(Redirect.INHERIT);
        command.environment().put("KUBECACHEDIR", files.resolve("kubectl-cache").toString());

        long began = System.nanoTime();
        Process kubectl = command.start();
        CompletableFuture<Long> ended = kubectl.onExit().thenApply(process -> System.nanoTime());
        Checks.await(app + " to be listed", POLL_MILLIS, () -> {
            Checks.require(kubectl.isAlive() || kubectl.exitValue() == 0, "kubectl apply failed");
            return broker.lists(app);
        });
        long listed = System.nanoTime();
        double own = Samples.millis(began, ended.get(Checks.WAIT_SECONDS, TimeUnit.SECONDS));
        Checks.require(kubectl.exitValue() == 0, "kubectl apply failed");
        if (counts) {
            samples.add("apply-kubectl", Samples.millis(began, listed));
            samples.add("apply-kubectl-own", own);
        }
        remove(app);
    }

    /** The clock starts before the request to the API server is sent. */
    private void byRequest(String app, boolean counts) throws Exception {
        long began = System.nanoTime();
        cluster.applyApp(app, 0);
        long answered = System.nanoTime();
        Checks.await(app + " to be listed", POLL_MILLIS, () -> broker.lists(app));
        long listed = System.nanoTime();
        if (counts) {
            samples.add("apply-request", Samples.millis(began, listed));
            samples.add("apply-request-own", Samples.millis(began, answered));
        }
        remove(app);
    }

    private void remove(String app) throws Exception {
        cluster.deleteApp(app);
        Checks.await(app + " to leave the list", () -> !broker.lists(app));
        Thread.sleep(SETTLE_MILLIS);
    }
}
