package dev.podbroker.cluster;

import static dev.podbroker.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.cluster.DrillRig.Replica;
import dev.podbroker.cluster.DrillStep.Journey;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;

/** What is done to the leading controller. No user may be refused anything meanwhile. */
final class DrillsOfLeaders {
    private static final Duration LONGEST_VACANCY = Duration.ofSeconds(20);
    /** Less than a Lease that was not released would take to run out. */
    private static final Duration LONGEST_HANDOVER = Duration.ofSeconds(12);

    private final DrillRig rig;
    /** Apart from the crowd's, so that a claim always finds a spare. */
    private final DrillApps apps;

    DrillsOfLeaders(DrillRig rig) {
        this.rig = rig;
        apps = DrillApps.addTo(rig.installation, rig.front(), 2);
    }

    /** The steps are lost. Dying just after one step is dying just before the next. */
    void kill(List<DrillStep> steps) {
        Replica old = rig.leader();
        withTraps(old, steps, traps -> {
            replace(old.broker()::kill, LONGEST_VACANCY);
            traps.forEach(DrillTrap::lose);
            old.line().mend();
            old.broker().start();

            traps.forEach(DrillTrap::arrive);
            traps.stream()
                    .filter(trap -> trap.step == DrillStep.MAKE_CLAIM)
                    .forEach(trap -> assertThat(trap.awaitCatch().line())
                            .as("the claim that was recorded")
                            .contains("/pods/" + trap.pod()));
            turnAround(traps);
        });
    }

    /** The steps land once the next leader has ended each journey, or once each user has also turned around. */
    void pause(List<DrillStep> steps, boolean turnedAround) {
        Replica old = rig.leader();
        withTraps(old, steps, traps -> {
            int heard = old.broker().output().length();
            try {
                replace(() -> old.broker().signal("STOP"), LONGEST_VACANCY);
                traps.forEach(DrillTrap::arrive);
                if (turnedAround) {
                    turnAround(traps);
                }
                traps.forEach(trap -> System.out.printf("Drill: a late %s got %d%n", trap.step, trap.land()));
                old.line().requests.clear();
            } finally {
                old.broker().signal("CONT");
            }
            eventually().until(() -> old.broker().output().substring(heard).contains("No longer leading"));
            rig.awaitWatches();
            rig.crowd.awaitRecovery();

            assertThat(rig.leader()).isNotEqualTo(old);
            for (DrillTrap trap : traps) {
                assertThat(writes(old, trap.user)).as("once it woke").noneMatch(line -> line.contains("/pods"));
                if (trap.running()) {
                    assertThat(trap.user.visit()).as("%s", trap).isEqualTo(trap.pod());
                }
                trap.user.awaitPhase(trap.running() ? "Running" : "Stopped");
            }
        });
    }

    /** The leader shuts down, and the next one has heard of no pod for a while. */
    void handOverToOneThatIsBehind() {
        Replica old = rig.leader();
        Replica next = rig.standby();
        next.line().held = request -> request.startsWith("GET /api/v1/pods?");
        next.line().cutWatches();
        apps.awaitSpares(rig.installation, 2);
        // There are two spares, so the third gets a cold pod or a spare that the next leader has never seen.
        List<DrillUser> users = List.of(user(false), user(true), user(true), user(true));
        users.forEach(DrillUser::askToLaunch);
        users.forEach(DrillUser::launch);
        List<String> pods = users.stream().map(DrillUser::save).toList();
        users.forEach(rig::awaitRunningEverywhere);
        next.line().requests.clear();

        replace(() -> old.broker().signal("TERM"), LONGEST_HANDOVER);
        eventually().until(() -> !old.broker().alive());
        old.broker().start();

        eventually()
                .during(Duration.ofSeconds(3))
                .failFast(() ->
                        assertThat(users).flatMap(user -> writes(next, user)).isEmpty())
                .until(() -> users.stream().map(DrillUser::visit).toList(), pods::equals);
        next.line().mend();
        users.forEach(DrillUser::askToStop);
    }

    private void withTraps(Replica leader, List<DrillStep> steps, Consumer<List<DrillTrap>> drill) {
        List<DrillTrap> traps =
                steps.stream().map(step -> new DrillTrap(rig, apps, step)).toList();
        traps.stream().filter(trap -> trap.step.journey == Journey.STOP).forEach(DrillTrap::arrive);
        apps.awaitSpares(rig.installation, 2);
        rig.standby();
        leader.line().gate = request -> traps.stream().allMatch(trap -> trap.passes(request));
        try {
            traps.forEach(DrillTrap::ask);
            traps.forEach(DrillTrap::awaitCatch);
            drill.accept(traps);
        } finally {
            traps.forEach(DrillTrap::lose);
            traps.stream().filter(DrillTrap::running).forEach(DrillTrap::ask);
        }
    }

    private void replace(Runnable endTheLeader, Duration longest) {
        String old = holder();
        Instant ended = Instant.now();
        endTheLeader.run();
        eventually().until(this::holder, holder -> holder != null && !holder.isEmpty() && !holder.equals(old));
        Duration vacancy =
                Duration.between(ended, rig.lease().getSpec().getAcquireTime().toInstant());
        System.out.printf("Drill: another led after %d ms%n", vacancy.toMillis());
        assertThat(vacancy).isLessThanOrEqualTo(longest);
        rig.leader();
    }

    private String holder() {
        return rig.lease().getSpec().getHolderIdentity();
    }

    private DrillUser user(boolean warm) {
        return new DrillUser(rig.front(), warm ? apps.warm() : apps.cold(), !warm);
    }

    /** Who has launched stops, and who has stopped launches. */
    private static void turnAround(List<DrillTrap> traps) {
        traps.forEach(DrillTrap::ask);
        traps.forEach(DrillTrap::arrive);
    }

    private static List<String> writes(Replica controller, DrillUser user) {
        return controller.line().requests.stream()
                .filter(line -> !line.startsWith("GET") && line.contains(user.userId()))
                .toList();
    }
}
