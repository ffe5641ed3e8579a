package dev.podbroker.logs;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The end of what a session has printed.
 *
 * @param container whose lines these are
 * @param containers all that can be asked for
 * @param lines plain text, with no terminal codes and with the instance's secret masked. Markup in them is not escaped
 * @param truncated whether lines before these were left out
 * @param cursor for {@link LogQuery#after}; null if there is no log
 */
public record SessionLog(
        Source source,
        @Nullable String container,
        List<String> containers,
        List<String> lines,
        boolean truncated,
        @Nullable String cursor) {

    public static final SessionLog NONE = new SessionLog(Source.NONE, null, List.of(), List.of(), false, null);

    public enum Source {
        /** From the pod or process that the session has now. */
        @JsonProperty("live")
        LIVE,
        /** Kept from a run that is over. */
        @JsonProperty("saved")
        SAVED,
        @JsonProperty("none")
        NONE
    }
}
