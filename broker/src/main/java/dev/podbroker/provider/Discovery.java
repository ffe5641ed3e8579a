package dev.podbroker.provider;

import static java.util.Objects.requireNonNull;

import dev.podbroker.identity.SignInException;
import dev.podbroker.settings.Addresses;
import dev.podbroker.settings.OidcSettings;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.ParameterizedTypeReference;
import org.springframework.http.MediaType;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.security.oauth2.client.registration.ClientRegistration;
import org.springframework.security.oauth2.client.registration.ClientRegistrations;
import org.springframework.security.oauth2.core.ClientAuthenticationMethod;
import org.springframework.security.oauth2.jose.jws.SignatureAlgorithm;
import org.springframework.security.oauth2.jwt.JwtDecoder;
import org.springframework.web.client.RestClient;

/** Learns a provider's endpoints when they are first needed, so that the broker starts while the provider is down. */
final class Discovery {
    private static final Logger log = LoggerFactory.getLogger(Discovery.class);
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(2);
    static final ParameterizedTypeReference<Map<String, Object>> JSON_OBJECT = new ParameterizedTypeReference<>() {};

    record Provider(ClientRegistration client, SigningKeys keys, JwtDecoder bearerTokens) {}

    private final OidcSettings settings;
    private final String redirectUri;
    private final Clock clock;
    private @Nullable Provider provider;
    private Instant retryAt = Instant.MIN;

    Discovery(OidcSettings settings, String redirectUri, Clock clock) {
        this.settings = settings;
        this.redirectUri = redirectUri;
        this.clock = clock;
    }

    static RestClient.Builder http() {
        SimpleClientHttpRequestFactory requests = new SimpleClientHttpRequestFactory();
        requests.setConnectTimeout(SigningKeys.PATIENCE);
        requests.setReadTimeout(SigningKeys.PATIENCE.multipliedBy(2));
        return RestClient.builder().requestFactory(requests);
    }

    static SignInException unavailable() {
        return new SignInException(
                503, "ProviderUnavailable", "The sign-in provider cannot be reached. The broker's log has the cause.");
    }

    /** Blocks. */
    synchronized Provider provider() {
        if (provider == null && !clock.instant().isBefore(retryAt)) {
            try {
                provider = discover();
            } catch (RuntimeException e) {
                log.warn("The provider at {} cannot be used: {}", settings.issuer(), e.getMessage());
                retryAt = clock.instant().plus(PAUSE_AFTER_FAILURE);
            }
        }
        if (provider == null) {
            throw unavailable();
        }
        return provider;
    }

    private Provider discover() {
        String issuer = requireNonNull(settings.issuer()).toString();
        String clientId = requireNonNull(settings.clientId());
        Map<String, Object> document = requireNonNull(
                http().build()
                        .get()
                        .uri(URI.create(issuer.replaceFirst("/$", "") + "/.well-known/openid-configuration"))
                        .accept(MediaType.APPLICATION_JSON)
                        .retrieve()
                        .body(JSON_OBJECT),
                "its configuration is empty");
        if (!issuer.equals(document.get("issuer"))) {
            throw new IllegalStateException(
                    "it calls itself " + document.get("issuer") + ", and broker.oidc.issuer must be exactly that");
        }
        for (String endpoint : OidcSignIn.PRIVATE_ENDPOINTS) {
            if (document.get(endpoint) instanceof String address && !Addresses.isPrivateChannel(URI.create(address))) {
                throw new IllegalStateException("its " + endpoint + " is not https://, but " + address);
            }
        }
        ClientRegistration.Builder client = ClientRegistrations.fromOidcConfiguration(document)
                .registrationId("oidc")
                .clientId(clientId)
                .redirectUri(redirectUri)
                .scope(settings.scopes());
        if (settings.clientSecret() == null) {
            client.clientAuthenticationMethod(ClientAuthenticationMethod.NONE);
        } else {
            client.clientSecret(settings.clientSecret());
        }
        SigningKeys keys = new SigningKeys(
                URI.create(String.valueOf(document.get("jwks_uri"))), EnumSet.allOf(SignatureAlgorithm.class));
        List<String> audiences = settings.audience().isEmpty() ? List.of(clientId) : settings.audience();
        return new Provider(client.build(), keys, keys.decoder(issuer, audiences, clock));
    }
}
