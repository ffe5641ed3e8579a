package dev.podbroker.crds;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.api.model.IntOrString;
import org.jspecify.annotations.Nullable;

/** When a session counts as unused. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public class Idle {
    @JsonPropertyDescription("How long a session may go unused, such as 30m. 0 means for ever. Default: 1h.")
    @SchemaFrom(type = IntOrString.class)
    public @Nullable String timeout;

    @JsonPropertyDescription("Asks the app whether it is in use. While it answers, traffic does not count.")
    public @Nullable Probe probe;

    @JsonPropertyDescription(
            "Whether traffic counts as use. With false, only the probe and the pod's own word do. Default: true.")
    public @Nullable Boolean traffic;

    @JsonPropertyDescription(
            "How far beyond the time-out a user may keep an unused session awake. 0 means not at all. Default: 12h.")
    @SchemaFrom(type = IntOrString.class)
    public @Nullable String maxExtension;

    @JsonInclude(JsonInclude.Include.NON_NULL)
    public static class Probe {
        @JsonPropertyDescription("A path below the app's base that answers with JSON.")
        @Required
        public @Nullable String path;

        @JsonPropertyDescription(
                "The field that holds the time of the last use, or a busy flag. Dots lead into objects.")
        @Required
        public @Nullable String field;
    }
}
