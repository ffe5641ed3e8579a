package dev.podbroker.crds;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import org.jspecify.annotations.Nullable;

/** A constant for a Selkies bundle's templates. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public class AppParam {
    @JsonPropertyDescription("The constant's name.")
    @Required
    public @Nullable String name;

    @JsonPropertyDescription("Has no effect.")
    public @Nullable String displayName;

    @JsonPropertyDescription("Has no effect.")
    public @Nullable String type;

    @JsonPropertyDescription("The constant's value.")
    @Required
    @JsonProperty("default")
    public @Nullable String defaultValue;
}
