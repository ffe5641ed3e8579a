package dev.podbroker.cluster;

import static dev.podbroker.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.cluster.DrillRig.Replica;
import dev.podbroker.testing.Client;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** What is done to the API server and the lines to it. Launches and stops may be refused, and nothing else. */
final class DrillsOfTheApi {
    private final DrillRig rig;

    DrillsOfTheApi(DrillRig rig) {
        this.rig = rig;
    }

    /** Kills the real one. */
    void stopTheServer(Duration length) {
        outage(length, down -> rig.installation.cluster.setApiServerUp(!down));
    }

    void answer503(Duration length) {
        outage(length, down -> lines().forEach(line -> line.setDown(down)));
    }

    void answer429(Duration length) {
        lines().forEach(line -> line.refusals.set(0));
        Duration lasted = outage(length, busy -> {
            lines().forEach(line -> line.setThrottled(busy));
            if (busy) {
                lines().forEach(ApiProxy::cutWatches); // So that watches meet it too.
            }
        });
        long seconds = lasted.toSeconds() + 1; // Each second begun counts.
        for (ApiProxy line : lines()) {
            assertThat(line.refusals.get())
                    .as("the calls of a replica that was told to back off")
                    .isBetween(1, (int) (2 * seconds * (line.watched().size() + 10)));
        }
    }

    void cutWatches(int times) {
        rig.crowd.excuseRefusals();
        for (int i = 0; i < times; i++) {
            lines().forEach(ApiProxy::cutWatches);
            rig.awaitWatches();
        }
        rig.crowd.awaitRecovery();
    }

    /** Every watch stays connected and says nothing, while a pod is deleted. */
    void stallWatches() {
        DrillUser user = runningUser();
        rig.crowd.excuseRefusals();
        lines().forEach(ApiProxy::silenceWatches);
        String uid = deletePodOf(user);

        awaitReplacement(user, uid);
    }

    /** Every watch is told 410 until it has listed anew, so only a list can show that a pod has gone meanwhile. */
    void expireWatches() {
        DrillUser user = runningUser();
        rig.crowd.excuseRefusals();
        for (ApiProxy line : lines()) {
            line.held = request -> request.contains("watch=true");
            line.cutWatches();
        }
        String uid = deletePodOf(user);
        eventually().until(() -> podOf(user).get() == null);
        for (ApiProxy line : lines()) {
            line.requests.clear();
            line.expires = request -> !line.hasListed(request);
            line.held = request -> false;
        }

        awaitReplacement(user, uid);
        rig.mend();
    }

    /** Returns how long it lasted, which the checks within it make longer than was asked for. */
    private Duration outage(Duration length, Consumer<Boolean> setBroken) {
        DrillUser leaver = runningUser();
        DrillUser newcomer = rig.coldUser();
        String pod = leaver.visit();
        rig.crowd.excuseRefusals();
        long broken = System.nanoTime();
        try {
            setBroken.accept(true);
            assertRefused(newcomer, "PUT");
            assertRefused(leaver, "DELETE");
            eventually()
                    .during(length)
                    .pollInterval(Duration.ofMillis(500))
                    .failFast(() -> {
                        assertThat(leaver.visit()).isEqualTo(pod);
                        assertThat(newcomer.person.client().appNames()).contains(newcomer.app);
                        for (Replica replica : rig.replicas()) {
                            assertThat(replica.broker().client().get("/readyz").status())
                                    .isEqualTo(200);
                        }
                    })
                    .until(() -> true);
        } finally {
            setBroken.accept(false);
        }
        long mended = System.nanoTime();
        rig.awaitWatches();
        newcomer.launch();
        newcomer.save();
        System.out.printf(
                "Drill: a launch was done %d s after the outage%n",
                Duration.ofNanos(System.nanoTime() - mended).toSeconds());
        assertThat(leaver.visit()).isEqualTo(pod);
        rig.crowd.awaitRecovery();
        List.of(leaver, newcomer).forEach(DrillUser::askToStop);
        return Duration.ofNanos(mended - broken);
    }

    private static void assertRefused(DrillUser user, String method) {
        Client.Reply reply = user.person.client().send(method, "/api/v1/sessions/" + user.app, null);
        assertThat(reply.status()).as("%s", reply).isEqualTo(503);
        assertThat(reply.header("Retry-After")).isNotNull();
    }

    /** In far less than the five to ten minutes for which an informer would trust its watch. */
    private void awaitReplacement(DrillUser user, String uid) {
        eventually()
                .until(
                        podOf(user)::get,
                        pod -> pod != null && !pod.getMetadata().getUid().equals(uid));
        rig.awaitWatches();
        rig.crowd.awaitRecovery();
        user.awaitPhase("Running");
        user.save();
        user.askToStop();
    }

    private DrillUser runningUser() {
        rig.replicas().forEach(replica -> replica.broker().awaitReady());
        rig.awaitWatches();
        DrillUser user = rig.coldUser();
        user.launch();
        user.save();
        rig.awaitRunningEverywhere(user);
        return user;
    }

    private String deletePodOf(DrillUser user) {
        String uid = podOf(user).get().getMetadata().getUid();
        podOf(user).delete();
        return uid;
    }

    private Resource<Pod> podOf(DrillUser user) {
        return rig.installation
                .cluster
                .admin()
                .pods()
                .inNamespace(user.person.namespace())
                .withName(user.sessionId());
    }

    private List<ApiProxy> lines() {
        return rig.replicas().stream().map(Replica::line).toList();
    }
}
