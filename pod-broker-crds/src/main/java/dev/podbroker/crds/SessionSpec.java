package dev.podbroker.crds;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a user wishes of a session. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@ValidationRule(value = "self.appName == oldSelf.appName", message = "appName is immutable")
@ValidationRule(value = "self.user == oldSelf.user", message = "user is immutable")
@ValidationRule(
        value =
                "has(self.sessionName) == has(oldSelf.sessionName) && (!has(self.sessionName) || self.sessionName == oldSelf.sessionName)",
        message = "sessionName is immutable")
@JsonClassDescription("Whose session this is, and what they wish of it.")
public class SessionSpec {
    @JsonPropertyDescription("The BrokerAppConfig to run. Immutable.")
    @Required
    @Size(min = 1, max = 63)
    public @Nullable String appName;

    @JsonPropertyDescription("The owner's e-mail address. Immutable.")
    @Required
    @Size(min = 1, max = 254)
    public @Nullable String user;

    @JsonPropertyDescription("Tells several sessions of one user and app apart. Immutable.")
    @Size(min = 1, max = 63)
    public @Nullable String sessionName;

    @JsonPropertyDescription("Whether the session should run. Default: Stopped.")
    @Default("Stopped")
    public @Nullable State state;

    @JsonPropertyDescription("Raise this above status.run to wake, retry or restart the session.")
    @Min(0)
    public @Nullable Long run;

    @JsonPropertyDescription(
            "Keeps the session from sleeping until this RFC 3339 time, as far as idle.maxExtension and maxAge allow.")
    @Pattern("^\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d(\\.\\d{1,9})?(Z|[-+]\\d\\d:\\d\\d)$")
    public @Nullable String keepUntil;

    @JsonPropertyDescription(
            "Deletes the home whose status.home.uid this is, once state is Stopped and the pod has gone.")
    @Size(max = 63)
    public @Nullable String deleteHome;

    @JsonPropertyDescription("One of the app's tiers. Applies at the next start.")
    public @Nullable String nodeTier;

    @JsonPropertyDescription("Values for the app's userParams. They apply at the next start.")
    public @Nullable Map<String, String> params;

    @JsonPropertyDescription("The image's repository. The app's own, or one that AuthorizedUserRepoPattern allows.")
    public @Nullable String imageRepo;

    @JsonPropertyDescription("The image's tag. Applies at the next start.")
    public @Nullable String imageTag;

    @JsonPropertyDescription("Kept for objects that Selkies wrote. The known tags are in the app's status.images.")
    public @Nullable List<String> tags;

    @JsonPropertyDescription("Who may enter the session besides its owner. Host routing only.")
    @Size(max = 50)
    public @Nullable List<Share> shares;

    @JsonInclude(JsonInclude.Include.NON_NULL)
    @ValidationRule(value = "has(self.user) != has(self.group)", message = "a share has either user or group")
    public static class Share {
        @JsonPropertyDescription("A guest's e-mail address.")
        @Size(min = 1, max = 254)
        public @Nullable String user;

        @JsonPropertyDescription("A group whose members are guests.")
        @Size(min = 1, max = 254)
        public @Nullable String group;

        @JsonPropertyDescription("When the share ends, such as 2030-01-31T17:00:00Z.")
        @Pattern("^\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d(\\.\\d+)?(Z|[-+]\\d\\d:\\d\\d)$")
        @Required
        public @Nullable String until;
    }

    public enum State {
        @JsonProperty("Running")
        RUNNING,
        @JsonProperty("Stopped")
        STOPPED
    }
}
