package dev.podbroker.crds;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import org.jspecify.annotations.Nullable;

/** One environment variable. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public class AppEnv {
    @JsonPropertyDescription("The variable's name.")
    @Required
    public @Nullable String name;

    @JsonPropertyDescription("The variable's value.")
    @Required
    public @Nullable String value;
}
