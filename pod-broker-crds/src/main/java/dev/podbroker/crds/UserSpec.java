package dev.podbroker.crds;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the broker knows of a user. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@ValidationRule(value = "self.user == oldSelf.user", message = "user is immutable")
@JsonClassDescription("Written by the gateway.")
public class UserSpec {
    @JsonPropertyDescription("The user's e-mail address. Immutable.")
    @Required
    @Size(min = 1, max = 254)
    public @Nullable String user;

    @JsonPropertyDescription("The groups that the provider last named.")
    public @Nullable List<String> groups;

    @JsonPropertyDescription("When the provider last named the groups. Without it, they never go stale.")
    public @Nullable String groupsConfirmedAt;

    @JsonPropertyDescription("The provider of the one account that may use this address.")
    public @Nullable String issuer;

    @JsonPropertyDescription("The provider's id of that account.")
    public @Nullable String subject;

    @JsonPropertyDescription("Browsers that signed in before this time are signed out.")
    public @Nullable String signedOutAt;

    @JsonPropertyDescription(
            "What the provider issued, or whom it signed in, before this time is refused. Set by admins.")
    public @Nullable String revokedAt;

    @JsonPropertyDescription("Refuses the user everything, and stops their sessions. Their homes are kept.")
    public @Nullable Boolean suspended;

    @JsonPropertyDescription("The id in the names of the user's namespace and homes. Default: a hash of the address.")
    @Pattern("^[0-9a-f]{10}$")
    public @Nullable String id;

    @JsonPropertyDescription("Earlier addresses of the user. Their namespace may be annotated with one of these.")
    public @Nullable List<String> formerly;

    @JsonPropertyDescription("Set while an admin moves this address's homes, to where they go or to nobody.")
    public @Nullable String movingTo;

    @JsonPropertyDescription("The user's API tokens.")
    public @Nullable List<Token> tokens;

    @JsonInclude(JsonInclude.Include.NON_NULL)
    public static class Token {
        @JsonPropertyDescription("What the user calls it.")
        @Required
        public @Nullable String name;

        @JsonPropertyDescription("The SHA-256 of the token, in hex.")
        @Required
        public @Nullable String hash;

        @JsonPropertyDescription("When it was made.")
        @Required
        public @Nullable String createdAt;

        @JsonPropertyDescription("When it stops working.")
        @Required
        public @Nullable String expiresAt;
    }
}
