package dev.podbroker.crds;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How an app's program starts, and how the relay talks to it. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public class AppContainer {
    @JsonPropertyDescription("The port on which the app serves HTTP. Required on a cluster.")
    @Min(1)
    @Max(65535)
    public @Nullable Integer port;

    @JsonPropertyDescription(
            "The program and its arguments. $(NAME) expands variables. Default: the image's entry point.")
    public @Nullable List<String> command;

    @JsonPropertyDescription("Further arguments. $(NAME) expands variables.")
    public @Nullable List<String> args;

    @JsonPropertyDescription("Under path routing, removes /<app> before a request reaches the app. Default: true.")
    public @Nullable Boolean stripPrefix;

    @JsonPropertyDescription(
            "A path below the app's base that answers 2xx or 3xx once it is ready. Default: the port accepts a connection.")
    public @Nullable String readinessPath;

    @JsonPropertyDescription("The page below the app's base that the launcher opens.")
    public @Nullable String launchPath;

    @JsonPropertyDescription("Headers set on every request to the app. $(NAME) expands variables.")
    public @Nullable Map<String, String> headers;

    @JsonPropertyDescription("The size of /dev/shm. It counts towards the memory limit.")
    public @Nullable Quantity shmSize;

    @JsonPropertyDescription("How long the started program may take to answer. Default: 5m.")
    @SchemaFrom(type = IntOrString.class)
    public @Nullable String startTimeout;

    @JsonPropertyDescription(
            "Whether sessions get credentials for the broker's TURN server, if it has one. Default: true, unless egress.mode is listed or none.")
    public @Nullable Boolean turn;
}
