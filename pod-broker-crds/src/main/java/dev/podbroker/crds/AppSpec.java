package dev.podbroker.crds;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.PreserveUnknownFields;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.IntOrString;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What an admin says about an app. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@ValidationRule(value = "has(self.container) != has(self.bundle)", message = "an app has either container or bundle")
@ValidationRule(
        value =
                "!has(self.defaultTier) || !has(self.nodeTiers) || self.nodeTiers.exists(t, t.name == self.defaultTier)",
        message = "defaultTier must name one of nodeTiers")
@JsonClassDescription("What the app runs, who may use it and what they may choose.")
public class AppSpec {
    @JsonPropertyDescription("The name shown in the launcher. Default: metadata.name.")
    public @Nullable String displayName;

    @JsonPropertyDescription("One or two sentences for the app's card.")
    public @Nullable String description;

    @JsonPropertyDescription("The card's icon: an https:, http: or data:image/ URL.")
    public @Nullable String icon;

    @JsonPropertyDescription("Free-form strings that the API passes on to clients.")
    public @Nullable Map<String, String> metadata;

    @JsonPropertyDescription("Hides the app and refuses new launches. Running sessions go on.")
    public @Nullable Boolean disabled;

    @JsonPropertyDescription("The image's repository. Required on a cluster; local mode ignores it.")
    public @Nullable String defaultRepo;

    @JsonPropertyDescription("The image's tag, or a sha256: digest. Quote a tag that looks like a number.")
    public @Nullable String defaultTag;

    @JsonPropertyDescription("How to run the app and reach it.")
    public @Nullable AppContainer container;

    @JsonPropertyDescription("Metadata and spec merged over the generated pod, whose container is named app.")
    @PreserveUnknownFields
    public @Nullable Map<String, Object> podTemplate;

    @JsonPropertyDescription("A volume for each session that outlives its pods.")
    public @Nullable Home home;

    @JsonPropertyDescription("Secrets and ConfigMaps of the broker's namespace that are copied beside the pod.")
    public @Nullable Provides provides;

    @JsonPropertyDescription("Where the app's pods may connect to. Default: DNS and public addresses.")
    public @Nullable Egress egress;

    @JsonPropertyDescription("Environment variables of the container. $(NAME) expands earlier ones.")
    public @Nullable List<AppEnv> appEnv;

    @JsonPropertyDescription(
            "RE2 patterns, each matched against a whole address. With no authorizedUsers, authorizedGroups or authorization, everyone who can sign in may launch.")
    public @Nullable List<String> authorizedUsers;

    @JsonPropertyDescription("Groups whose members may launch.")
    public @Nullable List<String> authorizedGroups;

    @JsonPropertyDescription("A ConfigMap that adds to authorizedUsers, one pattern a line.")
    public @Nullable ConfigMapSource authorization;

    @JsonPropertyDescription("The tier used unless the user picks another. Default: the first.")
    @Size(max = 63)
    public @Nullable String defaultTier;

    @JsonPropertyDescription("The machine sizes on offer.")
    @Size(max = 32)
    public @Nullable List<NodeTier> nodeTiers;

    @JsonPropertyDescription("Options that a user may set. Each reaches the container as BROKER_PARAM_<name>.")
    public @Nullable List<UserParam> userParams;

    @JsonPropertyDescription("Refuses every choice that differs from the app's defaults.")
    public @Nullable Boolean disableOptions;

    @JsonPropertyDescription("When true, users may change only userWritableFields and userWritableParams.")
    public @Nullable Boolean enableUserConfigAuth;

    @JsonPropertyDescription("The session fields that users may change under enableUserConfigAuth.")
    public @Nullable List<WritableField> userWritableFields;

    @JsonPropertyDescription("The params that users may change under enableUserConfigAuth.")
    public @Nullable List<String> userWritableParams;

    @JsonPropertyDescription("When an unused session sleeps.")
    public @Nullable Idle idle;

    @JsonPropertyDescription("The longest that one run may last, such as 12h. Default: no limit.")
    @SchemaFrom(type = IntOrString.class)
    public @Nullable String maxAge;

    @JsonPropertyDescription(
            "Pods kept ready for launches with the default options. An app with a home cannot have any.")
    public @Nullable WarmPool warmPool;

    @JsonPropertyDescription("The most sessions that may run at once. Further ones queue. Default: no limit.")
    @Min(0)
    public @Nullable Integer maxSessions;

    @JsonPropertyDescription(
            "Host names at which each user reaches their own session. Of two apps, the older keeps a name.")
    public @Nullable List<String> domains;

    @JsonPropertyDescription("Forbids owners to share their sessions, and shuts out the guests that they have.")
    public @Nullable Boolean disableSharing;

    @JsonPropertyDescription("For Selkies apps: must equal metadata.name.")
    public @Nullable String name;

    @JsonPropertyDescription("For Selkies apps: has no effect.")
    public @Nullable String version;

    @JsonPropertyDescription("For Selkies apps: whether a bundle runs for each user or as a pool.")
    public @Nullable Type type;

    @JsonPropertyDescription("For Selkies apps: the link that opens a bundle.")
    public @Nullable String launchURL;

    @JsonPropertyDescription("For Selkies apps: the ConfigMap of templates that stands in for container.")
    public @Nullable ConfigMapSource bundle;

    @JsonPropertyDescription("For Selkies apps: templates applied for each user.")
    public @Nullable List<ConfigMapSource> userBundles;

    @JsonPropertyDescription("For Selkies apps: the name of a bundle's main Service.")
    public @Nullable String serviceName;

    @JsonPropertyDescription("For Selkies apps: the pool of a bundle of type deployment.")
    public @Nullable Deployment deployment;

    @JsonPropertyDescription("For Selkies apps: image substitutions in a bundle.")
    public @Nullable Map<String, Image> images;

    @JsonPropertyDescription("For Selkies apps: constants for a bundle's templates.")
    public @Nullable List<AppParam> appParams;

    @JsonPropertyDescription("For Selkies apps: patterns of the users for whom Editable is true. Nobody can publish.")
    public @Nullable List<String> editors;

    @JsonPropertyDescription("Scripts that run, in order, before the app is told to end.")
    public @Nullable List<ShutdownHook> shutdownHooks;

    @JsonPropertyDescription("How long shutdownHooks may take together, up to 10m. Default: 30s.")
    @SchemaFrom(type = IntOrString.class)
    public @Nullable String shutdownTimeout;

    public enum Type {
        @JsonProperty("statefulset")
        STATEFULSET,
        @JsonProperty("deployment")
        DEPLOYMENT
    }

    public enum WritableField {
        @JsonProperty("imageRepo")
        IMAGE_REPO,
        @JsonProperty("imageTag")
        IMAGE_TAG,
        @JsonProperty("nodeTier")
        NODE_TIER
    }
}
