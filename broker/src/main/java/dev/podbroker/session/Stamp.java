package dev.podbroker.session;

import dev.podbroker.catalog.UseSigns;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What an instance was started with. It is stored on the pod, so that editing the app changes nothing for it. Pods
 * outlive releases: fields may be added, but not renamed.
 *
 * @param user empty for a spare, which nobody has claimed
 * @param resource the name of the session's BrokerAppUserConfig
 * @param choices a digest of what the user had chosen
 * @param nonce with the broker's key, gives the instance's secret
 * @param warmName the name that it has had since it started in a pool; null if it was started for its session
 * @param nodeLabel that of its tier, whose limit it counts against
 */
public record Stamp(
        String user,
        String app,
        String resource,
        long run,
        String revision,
        String choices,
        @Nullable String tier,
        String nonce,
        Serving serving,
        @Nullable String warmName,
        @Nullable String nodeLabel) {

    /** Rejects a stamp that was tampered with, as it is read. */
    public Stamp {
        List.of(user, app, resource, revision, choices, nonce, serving).forEach(Objects::requireNonNull);
    }

    /**
     * How the app is reached.
     *
     * @param basePath where the app sees itself, with a slash at each end
     * @param readinessPath below the base path; null if an open port is enough
     * @param headers templates in which only the secret and the user are left to expand
     * @param signs null on the pods of earlier releases
     */
    public record Serving(
            int port,
            String basePath,
            @Nullable String readinessPath,
            String launchPath,
            Map<String, String> headers,
            long startTimeoutSeconds,
            @Nullable UseSigns signs) {

        public UseSigns useSigns() {
            return Objects.requireNonNullElse(signs, UseSigns.USUAL);
        }
    }
}
