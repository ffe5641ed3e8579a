package dev.podbroker.crds;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where an app's pods may connect to. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public class Egress {
    @JsonPropertyDescription(
            "none: only the broker's port for pods. internet: DNS, public addresses and ranges. listed: DNS and ranges.")
    @Required
    public @Nullable Mode mode;

    @JsonPropertyDescription("Address ranges in CIDR form, such as 10.20.0.0/16.")
    public @Nullable List<String> ranges;

    public enum Mode {
        @JsonProperty("none")
        NONE,
        @JsonProperty("internet")
        INTERNET,
        @JsonProperty("listed")
        LISTED
    }
}
