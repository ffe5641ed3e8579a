package dev.podbroker.doctor;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.provider.OidcSignIn;
import dev.podbroker.settings.Addresses;
import dev.podbroker.settings.OidcSettings;
import dev.podbroker.store.Json;
import java.io.IOException;
import java.net.URI;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Asks of an OpenID Connect provider what a gateway does before its first sign-in. */
record ProviderCheck(OidcSettings settings, Outside outside) {
    private static final String OPTIONAL_ENDPOINT = "userinfo_endpoint";
    private static final String CHECK_ISSUER =
            "See that auth.oidc.issuer is the provider's issuer, and that the provider is up.";

    /** An empty object for what is not JSON. */
    static JsonNode parse(String body) {
        try {
            return Json.parse(body, JsonNode.class);
        } catch (JacksonException e) {
            return Json.object();
        }
    }

    Diagnosis diagnose() {
        if (settings.issuer() == null
                || requireNonNullElse(settings.clientId(), "").isBlank()) {
            return Diagnosis.failure(
                    "OpenID Connect has no issuer or no client id.", "Set auth.oidc.issuer and auth.oidc.clientId.");
        }
        String issuer = settings.issuer().toString();
        try {
            JsonNode document = fetch(issuer.replaceFirst("/$", "") + "/.well-known/openid-configuration");
            String named = document.path("issuer").asString("");
            if (!named.equals(issuer)) {
                return Diagnosis.failure(
                        "The provider at " + issuer + " calls itself '" + named + "'.",
                        "Set auth.oidc.issuer to exactly that.");
            }
            for (String endpoint : OidcSignIn.PRIVATE_ENDPOINTS) {
                if (endpoint.equals(OPTIONAL_ENDPOINT) && !document.hasNonNull(endpoint)) {
                    continue;
                }
                String address = document.path(endpoint).asString("");
                if (!Addresses.isPrivateChannel(URI.create(address))) {
                    return Diagnosis.failure(
                            "The provider's " + endpoint + " is '" + address + "', and not an https address.",
                            "Tell the provider its public address. Behind a proxy, it may not know that.");
                }
            }
            return fetch(document.path("jwks_uri").asString("")).path("keys").isEmpty()
                    ? Diagnosis.failure(
                            "The provider at " + issuer + " publishes no signing key.", "Give it an RSA or EC key.")
                    : Diagnosis.ok("The provider at " + issuer + " answers, and publishes its keys.");
        } catch (IOException | IllegalArgumentException e) {
            return Diagnosis.failure(
                    "The provider at " + issuer + " cannot be used: " + Outside.describe(e), CHECK_ISSUER);
        }
    }

    private JsonNode fetch(String address) throws IOException {
        Outside.Reply reply = outside.get(URI.create(address));
        JsonNode document = parse(reply.body());
        if (reply.status() != 200 || document.isEmpty()) {
            throw new IOException(
                    address + " answers " + reply.status() + (reply.status() == 200 ? ", but not with JSON" : ""));
        }
        return document;
    }
}
