package dev.podbroker.provider;

import static dev.podbroker.testing.IdentityProvider.claims;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podbroker.identity.Proof;
import dev.podbroker.settings.OidcSettings;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ClaimsTest {
    private static final String ADA = "ada@example.com";

    @Test
    void aClaimIsFoundByItsWholeNameOrByADottedPath() {
        Map<String, Object> claims = claims(
                ADA,
                "sub",
                "1",
                "realm_access",
                Map.of("roles", List.of("nested")),
                "https://example.com/groups",
                List.of("namespaced", 7, Map.of()));

        assertThat(read(settings("realm_access.roles", false, Map.of()), claims).groups())
                .containsExactly("nested");
        assertThat(read(settings("https://example.com/groups", false, Map.of()), claims)
                        .groups())
                .containsExactlyInAnyOrder("namespaced", "7");
        assertThat(read(settings("realm_access.none", false, Map.of()), claims).groups())
                .isNull();
    }

    @Test
    void assumingVerificationCoversSilenceButNeverADenial() {
        OidcSettings assuming = settings("groups", true, Map.of());

        assertThat(read(assuming, claims(ADA, "sub", "1", "email_verified", null))
                        .user()
                        .address())
                .isEqualTo(ADA);
        assertThatThrownBy(() -> read(assuming, claims(ADA, "sub", "1", "email_verified", false)))
                .hasMessageContaining("verified");
    }

    @Test
    void aRequiredClaimMustBeThereAndEqual() {
        OidcSettings workspace = settings("groups", false, Map.of("hd", "example.com"));

        assertThat(read(workspace, claims(ADA, "sub", "1", "hd", "example.com"))
                        .subject()
                        .id())
                .isEqualTo("1");
        assertThatThrownBy(() -> read(workspace, claims(ADA, "sub", "1"))).hasMessageContaining("hd");
        assertThatThrownBy(() -> read(workspace, claims(ADA, "sub", "1", "hd", "example.org")))
                .hasMessageContaining("hd");
    }

    @Test
    void aBearerTokenMayHaveItsSubjectInAnotherClaim() {
        Claims reader = new Claims(settings("groups", false, Map.of()));

        assertThat(reader.readBearer(claims(ADA, "sub", ADA, "uid", "1"), Instant.EPOCH)
                        .subject())
                .isEqualTo(reader.read(claims(ADA, "sub", "1"), Instant.EPOCH).subject());
    }

    @Test
    void aMissingAddressOrSubjectIsNamed() {
        OidcSettings usual = settings("groups", false, Map.of());

        assertThatThrownBy(() -> read(usual, claims(ADA))).hasMessageContaining("sub claim");
        assertThatThrownBy(() -> read(usual, claims(ADA, "sub", "1", "email", List.of(ADA))))
                .hasMessageContaining("email claim");
    }

    private static Proof read(OidcSettings settings, Map<String, Object> claims) {
        return new Claims(settings).read(claims, Instant.EPOCH);
    }

    private static OidcSettings settings(String groups, boolean assumeVerified, Map<String, String> required) {
        return new OidcSettings(
                URI.create("https://id.example.com"),
                "client",
                null,
                List.of("openid"),
                List.of(),
                "email",
                "sub",
                "uid",
                groups,
                assumeVerified,
                required);
    }
}
