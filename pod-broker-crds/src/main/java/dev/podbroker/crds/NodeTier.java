package dev.podbroker.crds;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A machine size that a user can pick. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public class NodeTier {
    @JsonPropertyDescription("The name that users see.")
    @Required
    @Size(max = 63)
    public @Nullable String name;

    @JsonPropertyDescription("Runs on nodes labelled and tainted app.broker/tier=<nodeLabel>. Default: any node.")
    public @Nullable String nodeLabel;

    @JsonPropertyDescription("The container's requests and limits, GPUs included.")
    public @Nullable Resources resources;

    @JsonPropertyDescription("Groups whose members may pick this tier. Default: all users of the app.")
    public @Nullable List<String> authorizedGroups;

    @JsonPropertyDescription("The price that is shown beside the tier.")
    @Min(0)
    public @Nullable Double costPerHour;

    @JsonPropertyDescription("The most sessions of this app that may run on this tier at once. Further ones queue.")
    @Min(0)
    public @Nullable Integer maxSessions;

    @JsonPropertyDescription("Idle pods of low priority that keep nodes up for sessions to come. Default: none.")
    public @Nullable Placeholders placeholders;

    @JsonInclude(JsonInclude.Include.NON_NULL)
    public static class Placeholders {
        @JsonPropertyDescription("For how many more sessions room is kept. Default: 0.")
        @Min(0)
        public @Nullable Integer size;

        @JsonPropertyDescription("Times of the week that have another size.")
        public @Nullable WeeklySchedule schedule;
    }

    @JsonInclude(JsonInclude.Include.NON_NULL)
    public static class Resources {
        @JsonPropertyDescription("Amounts reserved for the container, by resource name.")
        public @Nullable Map<String, Quantity> requests;

        @JsonPropertyDescription("Amounts that the container may not exceed, by resource name.")
        public @Nullable Map<String, Quantity> limits;
    }
}
