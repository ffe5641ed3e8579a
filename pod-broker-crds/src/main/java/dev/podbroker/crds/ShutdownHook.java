package dev.podbroker.crds;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** A command that runs before a session stops. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public class ShutdownHook {
    @JsonPropertyDescription("For Selkies apps: labels that pick one of a bundle's pods.")
    public @Nullable String selector;

    @JsonPropertyDescription("The container in which the command runs. Default: app, or in a bundle the pod's first.")
    public @Nullable String container;

    @JsonPropertyDescription("A script for sh.")
    public @Nullable String command;
}
