package dev.podbroker.crds;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import org.jspecify.annotations.Nullable;

/** One aspect of a status, in the usual Kubernetes shape. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public class Condition {
    @JsonPropertyDescription("The aspect described.")
    @Required
    public @Nullable String type;

    @JsonPropertyDescription("True or False.")
    @Required
    public @Nullable String status;

    @JsonPropertyDescription("The cause, as one word.")
    public @Nullable String reason;

    @JsonPropertyDescription("The cause, for people.")
    public @Nullable String message;

    @JsonPropertyDescription("When status last changed.")
    public @Nullable String lastTransitionTime;

    @JsonPropertyDescription("The generation that this condition describes.")
    public @Nullable Long observedGeneration;
}
