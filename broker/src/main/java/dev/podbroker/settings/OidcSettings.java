package dev.podbroker.settings;

import java.net.URI;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Sign-in by OpenID Connect.
 *
 * @param clientSecret null for a public client
 * @param audience of bearer tokens; empty for the client's id
 * @param bearerSubjectClaim where bearer tokens have the same subject, if not in the same claim
 * @param groupsClaim a claim's name, or a dotted path into one
 * @param assumeVerified whether an address counts as verified when the provider does not say
 * @param requiredClaims that every user must have, such as Google's {@code hd}
 */
public record OidcSettings(
        @Nullable URI issuer,
        @Nullable String clientId,
        @Nullable String clientSecret,
        @DefaultValue({"openid", "email", "profile"}) List<String> scopes,
        @DefaultValue List<String> audience,
        @DefaultValue("email") String userClaim,
        @DefaultValue("sub") String subjectClaim,
        @Nullable String bearerSubjectClaim,
        @DefaultValue("groups") String groupsClaim,
        boolean assumeVerified,
        @DefaultValue Map<String, String> requiredClaims) {

    public OidcSettings {
        SettingsException.require(
                issuer == null || Addresses.isPrivateChannel(issuer),
                "broker.oidc.issuer must be an https:// address (http:// only on loopback), not " + issuer);
        SettingsException.require(scopes.contains("openid"), "broker.oidc.scopes must include openid");
        clientSecret = clientSecret == null || clientSecret.isBlank() ? null : clientSecret.strip();
    }

    boolean complete() {
        return issuer != null && clientId != null && !clientId.isBlank();
    }

    @Override
    public String toString() {
        return "OidcSettings[" + issuer + ", " + clientId + "]";
    }
}
