package dev.podbroker.selkies.cluster;

import static java.util.Objects.requireNonNull;

import dev.podbroker.catalog.Cause;
import dev.podbroker.kubernetes.Names;
import dev.podbroker.selkies.routing.Rule;
import dev.podbroker.selkies.routing.Translation;
import dev.podbroker.session.Stamp;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The record of one run of a bundle. It is written before anything is applied and deleted after everything is removed.
 * Records outlive releases: fields may be added, but not renamed.
 */
record Run(String uid, String version, Instant createdAt, Plan plan, Progress progress) {

    enum Stage {
        /** Nobody takes this up again. If the start that is under way does not finish, the run is removed. */
        APPLYING,
        APPLIED,
        HOOKS,
        REMOVING
    }

    /**
     * What was decided at the launch, so that editing the app or its bundle changes nothing for the run.
     *
     * @param serviceName the {@code app} label of the pods that decide its status; null for a claim
     * @param objects those that go with it
     * @param adopted whether Selkies started it
     */
    record Plan(
            String sessionId,
            String namespace,
            Stamp stamp,
            @Nullable String serviceName,
            Identity identity,
            List<Ref> objects,
            List<String> kinds,
            Translation routing,
            List<Hook> hooks,
            long hookSeconds,
            boolean adopted) {

        /** Rejects a record that was tampered with, as it is read. */
        Plan {
            List.of(sessionId, namespace, stamp, identity, objects, kinds, routing.rules(), routing.unserved(), hooks)
                    .forEach(Objects::requireNonNull);
        }

        List<Rule> rules() {
            return routing.rules();
        }
    }

    /** What the run's pods know it by. Of each CookieValue there is only a digest. */
    record Identity(String sessionKey, List<String> cookieDigests, Map<String, String> userParams) {
        Identity {
            List.of(sessionKey, cookieDigests, userParams).forEach(Objects::requireNonNull);
        }
    }

    /** A blank selector takes any pod, and a blank container the first. */
    record Hook(String selector, String container, String script) {}

    /**
     * How far the run has come.
     *
     * @param cause why it could not be applied, or cannot be removed
     * @param claimedPod the UID of the pod that it took from a pool
     */
    record Progress(
            Stage stage, @Nullable Cause cause, @Nullable String claimedPod) {
        static final Progress BEGUN = new Progress(Stage.APPLYING, null, null);

        Progress {
            requireNonNull(stage);
        }

        Progress at(Stage next) {
            return new Progress(next, cause, claimedPod);
        }

        Progress because(Cause why) {
            return new Progress(stage, why, claimedPod);
        }
    }

    String sessionId() {
        return plan.sessionId();
    }

    String namespace() {
        return plan.namespace();
    }

    String app() {
        return plan.stamp().app();
    }

    Stage stage() {
        return progress.stage();
    }

    boolean ending() {
        return stage() == Stage.HOOKS || stage() == Stage.REMOVING;
    }

    boolean isClaim() {
        return plan.serviceName() == null;
    }

    /** Whether this pod of the run is one of those that decide its status. */
    boolean restsOn(Pod pod) {
        return isClaim()
                ? BundlePods.uid(pod).equals(progress.claimedPod())
                : Objects.equals(plan.serviceName(), Names.label(pod, "app"));
    }
}
