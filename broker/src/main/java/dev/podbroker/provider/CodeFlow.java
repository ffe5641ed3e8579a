package dev.podbroker.provider;

import static java.util.Objects.requireNonNull;

import dev.podbroker.identity.BrokerCookie;
import dev.podbroker.identity.Keys;
import dev.podbroker.identity.Passes;
import dev.podbroker.identity.Proof;
import dev.podbroker.identity.SignInException;
import dev.podbroker.settings.Addresses;
import dev.podbroker.store.Digests;
import io.netty.handler.codec.http.HttpHeaders;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.MediaType;
import org.springframework.http.converter.FormHttpMessageConverter;
import org.springframework.http.converter.HttpMessageNotReadableException;
import org.springframework.security.oauth2.client.authentication.OAuth2LoginAuthenticationToken;
import org.springframework.security.oauth2.client.endpoint.RestClientAuthorizationCodeTokenResponseClient;
import org.springframework.security.oauth2.client.oidc.authentication.OidcAuthorizationCodeAuthenticationProvider;
import org.springframework.security.oauth2.client.oidc.authentication.OidcIdTokenValidator;
import org.springframework.security.oauth2.client.oidc.userinfo.OidcUserRequest;
import org.springframework.security.oauth2.client.registration.ClientRegistration;
import org.springframework.security.oauth2.core.OAuth2AuthenticationException;
import org.springframework.security.oauth2.core.OAuth2AuthorizationException;
import org.springframework.security.oauth2.core.OAuth2Error;
import org.springframework.security.oauth2.core.endpoint.OAuth2AuthorizationExchange;
import org.springframework.security.oauth2.core.endpoint.OAuth2AuthorizationRequest;
import org.springframework.security.oauth2.core.endpoint.OAuth2AuthorizationResponse;
import org.springframework.security.oauth2.core.endpoint.PkceParameterNames;
import org.springframework.security.oauth2.core.http.converter.OAuth2AccessTokenResponseHttpMessageConverter;
import org.springframework.security.oauth2.core.http.converter.OAuth2ErrorHttpMessageConverter;
import org.springframework.security.oauth2.core.oidc.OidcUserInfo;
import org.springframework.security.oauth2.core.oidc.endpoint.OidcParameterNames;
import org.springframework.security.oauth2.core.oidc.user.DefaultOidcUser;
import org.springframework.security.oauth2.core.oidc.user.OidcUser;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestClientException;

/**
 * The authorization code flow with PKCE, with nothing kept on the server. The browser holds one secret in a cookie, which
 * all its tabs share. Each attempt's {@code state} is signed for that secret, and its PKCE verifier and nonce are derived
 * from the two, so any replica can finish what another began. Both steps block.
 */
public final class CodeFlow {
    private static final Logger log = LoggerFactory.getLogger(CodeFlow.class);

    private static final Duration LONGEST_ATTEMPT = Duration.ofMinutes(30);

    /** Providers limit the length of {@code state}. A longer address gives way to the launcher's. */
    private static final int LONGEST_RETURN = 1400;

    private final Discovery discovery;
    private final Claims claims;
    private final Passes passes;
    private final BrokerCookie secretCookie;
    private final Clock clock;
    private final RestClient http = Discovery.http().build();

    /** Where to send the browser, and the {@code Set-Cookie} value that goes with it. */
    public record Begun(String location, String setCookie) {}

    /**
     * Who has signed in.
     *
     * @param next the path on the launcher's host at which they began
     * @param authenticatedAt when they last proved themselves to the provider, if it says
     * @param afresh whether the provider was asked to make them do so again
     */
    public record Finished(
            Proof proof, String next, @Nullable Instant authenticatedAt, boolean afresh) {}

    CodeFlow(Discovery discovery, Claims claims, Passes passes, Addresses addresses, Clock clock) {
        this.discovery = discovery;
        this.claims = claims;
        this.passes = passes;
        this.secretCookie = new BrokerCookie("sign-in", LONGEST_ATTEMPT, addresses);
        this.clock = clock;
    }

    /** With {@code afresh}, the provider is asked not to rely on a sign-in that it remembers. */
    public Begun begin(HttpHeaders request, String next, boolean afresh) {
        String secret = secretCookie
                .read(request, value -> Optional.of(value).filter(text -> text.matches("[0-9a-f]{64}")))
                .orElseGet(() -> Keys.randomHex(32));
        String path = next.length() > LONGEST_RETURN ? "/" : Addresses.pathOrRoot(next);
        String state = passes.seal(scopeOf(secret), Keys.randomHex(8) + " " + afresh + " " + path, LONGEST_ATTEMPT);
        String location =
                authorization(discovery.provider().client(), secret, state).getAuthorizationRequestUri();
        return new Begun(location + (afresh ? "&prompt=login&max_age=0" : ""), secretCookie.set(secret));
    }

    /**
     * Takes the provider's answer.
     *
     * @throws SignInException if it signs nobody in
     */
    public Finished finish(HttpHeaders request, Map<String, String> query) {
        String state = query.getOrDefault("state", "");
        String secret = secretCookie
                .read(request, value -> passes.open(scopeOf(value), state).map(text -> value))
                .orElseThrow(() -> new SignInException(
                        401,
                        "StaleSignIn",
                        "This sign-in took too long, or began in another browser. Allow cookies, and try again."));
        String code = query.getOrDefault("code", "");
        if (code.isBlank()) {
            throw refusedByProvider(query.getOrDefault("error_description", query.getOrDefault("error", "no code")));
        }
        String[] attempt =
                passes.open(scopeOf(secret), state).orElse("- false /").split(" ", 3);
        OidcUser signedIn = redeem(secret, state, code);
        return new Finished(
                proofOf(signedIn.getClaims()),
                attempt[2],
                signedIn.getAuthenticatedAt(),
                Boolean.parseBoolean(attempt[1]));
    }

    private Proof proofOf(Map<String, Object> all) {
        Proof named = claims.read(all, clock.instant());
        if (named.groups() != null) {
            return named;
        }
        if (claims.withholdsGroups(all)) {
            log.warn("{} is in more groups than the provider will send, so those on record count", named.user());
            return named;
        }
        // After userinfo too, an absent claim means that the user is in no group.
        return Proof.byBearer(named.user(), named.subject(), Set.of(), named.issuedAt());
    }

    private OidcUser redeem(String secret, String state, String code) {
        Discovery.Provider provider = discovery.provider();
        ClientRegistration client = provider.client();
        var authenticator = new OidcAuthorizationCodeAuthenticationProvider(tokenClient(), this::withUserInfo);
        authenticator.setJwtDecoderFactory(same -> provider.keys().decoder(new OidcIdTokenValidator(same)));
        var exchange = new OAuth2AuthorizationExchange(
                authorization(client, secret, state),
                OAuth2AuthorizationResponse.success(code)
                        .state(state)
                        .redirectUri(requireNonNull(client.getRedirectUri()))
                        .build());
        try {
            var signedIn =
                    requireNonNull(authenticator.authenticate(new OAuth2LoginAuthenticationToken(client, exchange)));
            return (OidcUser) requireNonNull(signedIn.getPrincipal());
        } catch (OAuth2AuthenticationException e) {
            log.warn("A sign-in failed: {}", e.getMessage());
            throw refusedByProvider(e.getError().getErrorCode());
        } catch (RestClientException | HttpMessageNotReadableException e) {
            log.warn("A sign-in failed, as the provider gave no usable answer: {}", e.getMessage());
            throw Discovery.unavailable();
        }
    }

    /** A failure here fails the sign-in, since taking it for "no groups" would stop the user's sessions. */
    private OidcUser withUserInfo(OidcUserRequest request) {
        String address = request.getClientRegistration()
                .getProviderDetails()
                .getUserInfoEndpoint()
                .getUri();
        if (address == null || claims.complete(request.getIdToken().getClaims())) {
            return new DefaultOidcUser(List.of(), request.getIdToken());
        }
        Map<String, Object> info = http.get()
                .uri(URI.create(address))
                .accept(MediaType.APPLICATION_JSON)
                .headers(headers ->
                        headers.setBearerAuth(request.getAccessToken().getTokenValue()))
                .retrieve()
                .body(Discovery.JSON_OBJECT);
        if (info == null
                || !Objects.equals(info.get("sub"), request.getIdToken().getSubject())) {
            throw refusedByProvider("its userinfo is another user's");
        }
        Map<String, Object> more = new HashMap<>(info);
        Object signedAddress = request.getIdToken().getClaims().get("email");
        if (signedAddress != null && !signedAddress.equals(info.get("email"))) {
            more.remove("email_verified"); // The ID token's claims win, and this speaks of another address.
        }
        return new DefaultOidcUser(List.of(), request.getIdToken(), new OidcUserInfo(more));
    }

    private static OAuth2AuthorizationRequest authorization(ClientRegistration client, String secret, String state) {
        String verifier = Digests.sha256("verifier " + secret + " " + state);
        String nonce = Digests.sha256("nonce " + secret + " " + state);
        return OAuth2AuthorizationRequest.authorizationCode()
                .authorizationUri(requireNonNull(client.getProviderDetails().getAuthorizationUri()))
                .clientId(client.getClientId())
                .redirectUri(client.getRedirectUri())
                .scopes(client.getScopes())
                .state(state)
                .attributes(Map.of(PkceParameterNames.CODE_VERIFIER, verifier, OidcParameterNames.NONCE, nonce))
                .additionalParameters(Map.of(
                        PkceParameterNames.CODE_CHALLENGE, hash(verifier),
                        PkceParameterNames.CODE_CHALLENGE_METHOD, "S256",
                        OidcParameterNames.NONCE, hash(nonce)))
                .build();
    }

    /** Spring Security's own, but for its time limits. */
    private static RestClientAuthorizationCodeTokenResponseClient tokenClient() {
        var client = new RestClientAuthorizationCodeTokenResponseClient();
        client.setRestClient(Discovery.http()
                .configureMessageConverters(converters -> converters
                        .addCustomConverter(new FormHttpMessageConverter())
                        .addCustomConverter(new OAuth2AccessTokenResponseHttpMessageConverter()))
                .defaultStatusHandler(status -> status.value() == 400 || status.value() == 401, (request, response) -> {
                    // The body of these says why, such as that the client's secret is wrong.
                    OAuth2Error error = new OAuth2ErrorHttpMessageConverter().read(OAuth2Error.class, response);
                    throw new OAuth2AuthorizationException(error);
                })
                .build());
        return client;
    }

    private static String hash(String text) {
        return Base64.getUrlEncoder()
                .withoutPadding()
                .encodeToString(HexFormat.of().parseHex(Digests.sha256(text)));
    }

    private static String scopeOf(String secret) {
        return "sign-in " + secret;
    }

    private static SignInException refusedByProvider(String why) {
        return new SignInException(401, "SignInFailed", "The provider did not sign you in: " + why);
    }
}
