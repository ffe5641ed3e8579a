package dev.podbroker.crds;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import org.jspecify.annotations.Nullable;

/** An option that a user may set. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public class UserParam {
    @JsonPropertyDescription("The option's name.")
    @Required
    public @Nullable String name;

    @JsonPropertyDescription("The label in the launcher. Default: the name.")
    public @Nullable String displayName;

    @JsonPropertyDescription("A bool is \"true\" or \"false\". Default: string.")
    public @Nullable Type type;

    @JsonPropertyDescription("The value unless the user sets another. Default: \"false\" or empty.")
    @JsonProperty("default")
    public @Nullable String defaultValue;

    @JsonPropertyDescription("An RE2 pattern that the whole of a string must match.")
    public @Nullable String regexp;

    public enum Type {
        @JsonProperty("bool")
        BOOL,
        @JsonProperty("string")
        STRING
    }
}
