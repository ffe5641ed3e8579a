package dev.podbroker.crds;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import org.jspecify.annotations.Nullable;

/** A pointer to a ConfigMap in the broker's namespace. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public class ConfigMapSource {
    @JsonPropertyDescription("The ConfigMap, in the broker's namespace.")
    @Required
    public @Nullable Reference configMapRef;

    @JsonInclude(JsonInclude.Include.NON_NULL)
    public static class Reference {
        @JsonPropertyDescription("The ConfigMap's name.")
        @Required
        public @Nullable String name;
    }
}
