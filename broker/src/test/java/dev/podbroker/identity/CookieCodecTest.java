package dev.podbroker.identity;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.settings.Addresses;
import io.netty.handler.codec.http.DefaultHttpHeadersFactory;
import io.netty.handler.codec.http.HttpHeaders;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Optional;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** Seeded properties of the cookie that says who is signed in. */
class CookieCodecTest {
    private static final String SEED = "20300131";
    private static final Keys KEYS = Keys.parse(Map.of("signing-keys", "s".repeat(32), "instance-key", "i".repeat(32)));
    private static final Passes PASSES = new Passes(() -> KEYS, Clock.fixed(Instant.EPOCH, ZoneOffset.UTC));
    private static final BrokerCookie COOKIE =
            new BrokerCookie("user", Duration.ofHours(1), new Addresses(URI.create("https://apps.example.com"), null));

    @Provide
    Arbitrary<Passes.Pass> passes() {
        Arbitrary<User> users = Arbitraries.oneOf(
                        Arbitraries.strings().ofMaxLength(254).map(text -> text.replaceAll("\\p{Cc}", "")),
                        Arbitraries.strings().withChars("a. ;=,\"@1").ofMaxLength(20))
                .map(User::parse)
                .filter(Optional::isPresent)
                .map(Optional::get);
        Arbitrary<Long> times = Arbitraries.longs().between(1, 1L << 42);
        return Combinators.combine(users, times, times, times)
                .as((user, confirmed, epoch, end) ->
                        new Passes.Pass(user, Instant.ofEpochMilli(confirmed), epoch, Instant.ofEpochSecond(end)));
    }

    @Property(seed = SEED)
    void anyPassComesBackWholeFromAmongOtherCookies(
            @ForAll("passes") Passes.Pass pass, @ForAll String scope, @ForAll String noise) {
        UserCookie cookie = new UserCookie(COOKIE, PASSES, scope);
        String header = cookie.set(pass);
        String pair = header.split(";", -1)[0];

        Proof proof = cookie.read(request(noise + "; " + pair + "x; " + pair + ";" + noise))
                .orElseThrow();

        assertThat(new Passes.Pass(proof.user(), proof.issuedAt(), proof.epoch(), proof.endsAt()))
                .isEqualTo(pass);
        assertThat(pair).matches("__Host-podbroker-user=[-_.A-Za-z0-9]+");
        assertThat(header).hasSizeLessThan(4096);
    }

    @Property(seed = SEED)
    void noEditLeavesAPassValid(
            @ForAll("passes") Passes.Pass pass, @ForAll int place, @ForAll byte cut, @ForAll char insert) {
        String issued = PASSES.issue("scope", pass, Duration.ofHours(1));
        int at = Math.floorMod(place, issued.length());
        String edited = issued.substring(0, at) + insert + issued.substring(Math.min(issued.length(), at + (cut & 3)));

        assertThat(PASSES.verify("scope", edited).isPresent()).isEqualTo(edited.equals(issued));
    }

    @Property(seed = SEED)
    void aPassIsGoodForNoOtherScopeAndSealedTextIsNoPass(
            @ForAll("passes") Passes.Pass pass, @ForAll String scope, @ForAll String more) {
        String issued = PASSES.issue(scope, pass, Duration.ofHours(1));

        assertThat(PASSES.verify(scope + more, issued).isPresent()).isEqualTo(more.isEmpty());
        assertThat(PASSES.verify(scope, PASSES.seal(scope, "0 0 9 " + pass.user(), Duration.ofHours(1))))
                .isEmpty();
    }

    @Property(seed = SEED)
    void noiseIsNobodyAndThrowsNothing(@ForAll String first, @ForAll String second, @ForAll String third) {
        String planted = "__Host-podbroker-user=" + first + "." + second + "." + third;

        assertThat(new UserCookie(COOKIE, PASSES, "scope").read(request(planted)))
                .isEmpty();
    }

    private static HttpHeaders request(String cookies) {
        return DefaultHttpHeadersFactory.headersFactory()
                .withValidation(false)
                .newHeaders()
                .add("Cookie", cookies);
    }
}
