package dev.podbroker.cluster;

import static dev.podbroker.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.cluster.DrillStep.Journey;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/** Holds one step of one user's journey on the leader's line, until the drill loses it or lets it land. */
final class DrillTrap {
    final DrillStep step;
    final DrillUser user;

    private final List<ApiProxy.Request> caught = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Boolean> lands = new CompletableFuture<>();
    private boolean running;
    private String pod;

    DrillTrap(DrillRig rig, DrillApps apps, DrillStep step) {
        this.step = step;
        boolean warm = step.journey == Journey.CLAIM;
        user = new DrillUser(rig.front(), warm ? apps.warm() : apps.cold(), !warm);
        if (step.journey == Journey.STOP) {
            ask();
        }
    }

    /** Asks for the opposite of what the user has. */
    void ask() {
        running = !running;
        if (running) {
            user.askToLaunch();
        } else {
            user.askToStop();
        }
    }

    /** Waits until the user has what they last asked for, with every file that they saved. */
    void arrive() {
        user.awaitPhase(running ? "Running" : "Stopped");
        if (running) {
            pod = user.save();
        }
    }

    boolean running() {
        return running;
    }

    /** The name of the pod that served the user last. */
    String pod() {
        return pod;
    }

    /** For {@link ApiProxy#gate}. */
    boolean passes(ApiProxy.Request request) {
        if (!step.isTakenBy(request) || !(request.line() + request.body()).contains(user.userId())) {
            return true;
        }
        caught.add(request);
        return lands.join();
    }

    /** Returns the first request that was held. */
    ApiProxy.Request awaitCatch() {
        eventually().alias(toString()).until(() -> !caught.isEmpty());
        return caught.get(0);
    }

    void lose() {
        lands.complete(false);
    }

    /** Returns the API server's answer. */
    int land() {
        lands.complete(true);
        List<Integer> answers =
                caught.stream().map(request -> request.status().join()).toList();
        assertThat(answers).as("the answers to %s", this).doesNotContain(0);
        return answers.get(0);
    }

    @Override
    public String toString() {
        return step + " of " + user;
    }
}
