package dev.podbroker.crds;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Min;
import org.jspecify.annotations.Nullable;

/** The pool of a Selkies bundle. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public class Deployment {
    @JsonPropertyDescription("The pool's size.")
    @Min(0)
    public @Nullable Integer replicas;

    @JsonPropertyDescription("The label selector of the pool's pods.")
    public @Nullable String selector;
}
