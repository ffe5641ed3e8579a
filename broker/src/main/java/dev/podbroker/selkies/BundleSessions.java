package dev.podbroker.selkies;

import io.fabric8.kubernetes.api.model.Pod;
import java.net.InetAddress;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What is known of the sessions and pools that bundles run. Every answer comes from memory. */
public interface BundleSessions {

    /**
     * One run of a bundle.
     *
     * @param cookieValue what its templates were given; good for this run alone, and never a sign-in
     * @param objectKinds the kinds that its bundle rendered, sorted
     * @param pods those that decide its status, which nobody may change
     */
    record BundleSession(
            String sessionId,
            String app,
            String user,
            String namespace,
            String sessionKey,
            String cookieValue,
            Map<String, String> userParams,
            List<String> objectKinds,
            Instant startedAt,
            List<Pod> pods) {

        @Override
        public String toString() {
            return "BundleSession[" + sessionId + "]";
        }
    }

    /**
     * A pod of a pool.
     *
     * @param sessionId null until it is claimed
     */
    record PoolPod(
            String app,
            String namespace,
            String name,
            String uid,
            @Nullable String sessionId) {}

    /** For a back end that runs no bundles. */
    static BundleSessions none() {
        return new BundleSessions() {
            @Override
            public Optional<BundleSession> find(String sessionId) {
                return Optional.empty();
            }

            @Override
            public Optional<BundleSession> byCookie(String app, String value) {
                return Optional.empty();
            }

            @Override
            public Optional<PoolPod> poolPodAt(InetAddress address) {
                return Optional.empty();
            }

            @Override
            public int freePods(String app) {
                return 0;
            }
        };
    }

    Optional<BundleSession> find(String sessionId);

    /** The run that was given this CookieValue: by us, or by Selkies if the run was adopted. */
    Optional<BundleSession> byCookie(String app, String value);

    /** Empty unless exactly one running pod of a pool has this address, and has it to itself. */
    Optional<PoolPod> poolPodAt(InetAddress address);

    /** How many pods of the app's pool could be claimed now. */
    int freePods(String app);
}
