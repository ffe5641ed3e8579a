package dev.podbroker.catalog;

import dev.podbroker.crds.AppSpec;
import dev.podbroker.crds.Idle;
import dev.podbroker.crds.ShutdownHook;
import java.util.ArrayList;
import java.util.List;

/** What makes the fields about sleeping and stopping sound. */
final class StopRules {
    private static final int MOST_HOOKS = 32;

    private StopRules() {}

    static List<Problem> check(AppSpec spec) {
        List<Problem> problems = new ArrayList<>();
        if (spec.idle != null && spec.idle.probe != null) {
            checkProbe(spec.idle.probe, problems);
        }
        if (spec.shutdownTimeout != null
                && Durations.parse(spec.shutdownTimeout)
                        .filter(limit -> !limit.isZero() && limit.compareTo(ShutdownHooks.LONGEST_LIMIT) <= 0)
                        .isEmpty()) {
            problems.add(new Problem(
                    "spec.shutdownTimeout",
                    "'" + spec.shutdownTimeout + "' is not a duration from 1s to "
                            + Durations.format(ShutdownHooks.LONGEST_LIMIT)));
        }
        if (spec.shutdownHooks != null && spec.container != null) {
            checkHooks(spec.shutdownHooks, problems);
        }
        return problems;
    }

    private static void checkProbe(Idle.Probe probe, List<Problem> problems) {
        if (probe.path == null) {
            problems.add(new Problem("spec.idle.probe.path", "is required"));
        } else if (probe.path.contains("://")) {
            problems.add(new Problem("spec.idle.probe.path", "must be a path below the app's base, and no URL"));
        }
        if (probe.field == null || probe.field.isBlank()) {
            problems.add(new Problem("spec.idle.probe.field", "is required"));
        }
    }

    private static void checkHooks(List<ShutdownHook> hooks, List<Problem> problems) {
        if (hooks.size() > MOST_HOOKS) {
            problems.add(new Problem("spec.shutdownHooks", "may hold at most " + MOST_HOOKS + " hooks"));
        }
        for (int i = 0; i < hooks.size(); i++) {
            String field = "spec.shutdownHooks[" + i + "].command";
            String command = hooks.get(i).command;
            if (command == null || command.isBlank()) {
                problems.add(new Problem(field, "is required"));
            } else if (command.contains("\0")) {
                problems.add(new Problem(field, "holds a NUL character, which no process accepts"));
            }
        }
    }
}
