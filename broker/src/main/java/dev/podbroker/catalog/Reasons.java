package dev.podbroker.catalog;

import java.util.Set;

/** Tells the reasons for a wait that an admin should look at from those that are to be expected. */
public final class Reasons {
    /** What every start goes through. */
    private static final Set<String> ROUTINE =
            Set.of("", "Creating", "Scheduling", "PreparingContainer", "WaitingForApp");

    /** Waits that are nobody's fault. */
    private static final Set<String> HARMLESS =
            Set.of("PullingImage", "WaitingForOldPod", "WaitingForVolume", "WaitingForNamespace", "Disabled");

    private Reasons() {}

    public static boolean isRoutine(String reason) {
        return ROUTINE.contains(reason);
    }

    public static boolean isHarmless(String reason) {
        return HARMLESS.contains(reason);
    }

    public static boolean isFault(String reason) {
        return !isRoutine(reason) && !isHarmless(reason);
    }
}
