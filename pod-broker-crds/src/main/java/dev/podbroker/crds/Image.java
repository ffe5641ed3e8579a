package dev.podbroker.crds;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** An image substitution in a Selkies bundle. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public class Image {
    @JsonPropertyDescription("Has no effect.")
    public @Nullable String name;

    @JsonPropertyDescription("The repository to replace.")
    public @Nullable String oldRepo;

    @JsonPropertyDescription("The repository to use.")
    public @Nullable String newRepo;

    @JsonPropertyDescription("The tag to use.")
    public @Nullable String newTag;

    @JsonPropertyDescription("The digest to use in place of a tag.")
    public @Nullable String digest;
}
