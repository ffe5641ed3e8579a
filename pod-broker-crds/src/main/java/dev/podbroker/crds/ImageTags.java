package dev.podbroker.crds;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a registry lists for one repository. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public class ImageTags {
    @JsonPropertyDescription("The repository, as the app or a session names it.")
    public @Nullable String repository;

    @JsonPropertyDescription("Its tags as last listed, the highest first. Absent if no listing has worked yet.")
    public @Nullable List<String> tags;

    @JsonPropertyDescription("Whether the latest listing worked and these are all. Only then are other tags refused.")
    public @Nullable Boolean complete;

    @JsonPropertyDescription("Why the list is not complete.")
    public @Nullable String message;
}
