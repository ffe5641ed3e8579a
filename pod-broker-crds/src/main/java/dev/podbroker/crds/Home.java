package dev.podbroker.crds;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.kubernetes.api.model.Quantity;
import org.jspecify.annotations.Nullable;

/** The volume that keeps the files of a session. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public class Home {
    @JsonPropertyDescription(
            "The size of a claim. Raising it grows existing ones where their class allows. Default: 10Gi.")
    public @Nullable Quantity size;

    @JsonPropertyDescription("Where the volume is mounted, and the value of HOME. Default: /home/user.")
    public @Nullable String mountPath;

    @JsonPropertyDescription("The storage class of a new claim. Default: the cluster's.")
    public @Nullable String storageClassName;
}
