package dev.podbroker.catalog;

import dev.podbroker.crds.Idle;
import org.jspecify.annotations.Nullable;

/**
 * What tells that an instance is in use, besides its own word. It is part of the instance's stamp.
 *
 * @param probe null if the app is not asked
 * @param traffic whether traffic counts while no probe answers
 */
public record UseSigns(@Nullable Probe probe, boolean traffic) {
    public static final UseSigns USUAL = new UseSigns(null, true);

    /** A path below the app's base, and the field to read in its answer. */
    public record Probe(String path, String field) {}

    public static UseSigns of(@Nullable Idle idle) {
        if (idle == null) {
            return USUAL;
        }
        Probe probe = idle.probe == null || idle.probe.path == null || idle.probe.field == null
                ? null
                : new Probe(idle.probe.path.replaceFirst("^/+", ""), idle.probe.field);
        return new UseSigns(probe, !Boolean.FALSE.equals(idle.traffic));
    }
}
