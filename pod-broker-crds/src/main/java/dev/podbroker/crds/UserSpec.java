package dev.podbroker.crds;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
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

    @JsonPropertyDescription("The groups that the user had at their last launch.")
    public @Nullable List<String> groups;
}
