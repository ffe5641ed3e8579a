package dev.podbroker.crds;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the controller found out about an app. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonClassDescription("Written by the controller.")
public class AppStatus {
    @JsonPropertyDescription("The generation that this status describes.")
    public @Nullable Long observedGeneration;

    @JsonPropertyDescription("A digest of what the app runs.")
    public @Nullable String revision;

    @JsonPropertyDescription("How the warm pool stands, if the app has one.")
    public @Nullable PoolStatus warmPool;

    @JsonPropertyDescription("The tags that users may pick, for each repository that is listed.")
    public @Nullable List<ImageTags> images;

    @JsonPropertyDescription("Those of spec.domains that lead to this app.")
    public @Nullable List<String> domains;

    @JsonPropertyDescription(
            "Ready says whether the app can be launched, and DomainsAccepted whether it has all its domains."
                    + " DomainsRouted and CertificateReady tell of their HTTPRoute and Certificate."
                    + " RoutesAccepted appears when a bundle has a rule that is not served,"
                    + " and ImagesPulled when pre-pulling fails.")
    public @Nullable List<Condition> conditions;
}
