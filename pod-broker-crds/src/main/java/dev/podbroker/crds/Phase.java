package dev.podbroker.crds;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Locale;

/** Where a session stands. */
public enum Phase {
    @JsonProperty("Stopped")
    STOPPED,
    @JsonProperty("Queued")
    QUEUED,
    @JsonProperty("Starting")
    STARTING,
    @JsonProperty("Running")
    RUNNING,
    @JsonProperty("Sleeping")
    SLEEPING,
    @JsonProperty("Stopping")
    STOPPING,
    @JsonProperty("Failed")
    FAILED;

    /** The phase as it is spelt in a status. */
    public String label() {
        return name().charAt(0) + name().substring(1).toLowerCase(Locale.ROOT);
    }
}
