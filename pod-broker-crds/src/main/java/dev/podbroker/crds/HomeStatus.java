package dev.podbroker.crds;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** The home that a session has. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public class HomeStatus {
    @JsonPropertyDescription("The UID of the claim. Put it in spec.deleteHome to delete the home.")
    public @Nullable String uid;

    @JsonPropertyDescription("How much the home holds.")
    public @Nullable String size;

    @JsonPropertyDescription(
            "What is being done to it, or cannot be: Growing, CannotGrow, InUse, Deleting or CannotDelete.")
    public @Nullable String reason;

    @JsonPropertyDescription("The same, for people.")
    public @Nullable String message;
}
