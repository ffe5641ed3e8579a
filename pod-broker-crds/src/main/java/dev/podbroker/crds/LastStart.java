package dev.podbroker.crds;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** A start that succeeded. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public class LastStart {
    @JsonPropertyDescription("When the app answered.")
    public @Nullable String at;

    @JsonPropertyDescription("How many milliseconds that took, without any wait in the queue.")
    public @Nullable Long millis;

    @JsonPropertyDescription("The tier that it ran on.")
    public @Nullable String tier;
}
