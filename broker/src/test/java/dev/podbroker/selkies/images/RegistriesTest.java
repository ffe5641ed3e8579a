package dev.podbroker.selkies.images;

import static dev.podbroker.selkies.images.PaperRegistries.reply;
import static dev.podbroker.selkies.images.PaperRegistries.tags;
import static dev.podbroker.testing.DockerRegistry.dockerConfig;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podbroker.crds.ImageTags;
import java.time.Clock;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What Debian's registry never does: paging, redirects and wrong answers. */
class RegistriesTest {
    private static final String LIST = "https://r.test/v2/app/tags/list";
    private static final String FIRST = LIST + "?n=1000";
    private static final String ADA = "Basic YWRhOnB3";

    private final PaperRegistries paper = new PaperRegistries();
    private final Registries registries = new Registries(
            paper, () -> List.of(dockerConfig("r.test", "ada", "pw")), List.of("lab.test:5000"), Clock.systemUTC());

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<%s?last=a>; rel=\"next\"",
                "</v2/app/tags/list?last=a>;rel=next",
                "<x>; rel=prev, <?last=a>; rel=next"
            })
    void pagesAreFollowedAndWhatIsNoTagIsLeftOut(String link) {
        paper.answer(FIRST, reply(200, "{\"tags\": [\"a\"]}", "Link", link.replace("%s", LIST)));
        paper.answer(LIST + "?last=a", reply(200, "{\"tags\": [\"b\", \"<b>\\n\", 1]}"));

        assertThat(list("r.test/app")).isEqualTo(new Registries.Found(Set.of("a", "b"), true));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            500 | {"tags": []}   | status 500
            429 | {}             | status 429
            200 | <html>         | JSON
            200 | ''             | did not answer with
            200 | {"errors": []} | list of tags
            """)
    void oneBadPageFailsTheWholeListing(int status, String body, String message) {
        paper.answer(FIRST, reply(200, "{\"tags\": [\"a\"]}", "Link", "<?last=a>; rel=next"));
        paper.answer(LIST + "?last=a", reply(status, body));

        assertThatThrownBy(() -> list("r.test/app"))
                .isInstanceOf(RegistryException.class)
                .hasMessageContaining(message);
    }

    @Test
    void aRepositoryMayHaveNoTags() {
        paper.answer(LIST, reply(200, "{\"tags\": null}"));

        assertThat(list("r.test/app")).isEqualTo(new Registries.Found(Set.of(), true));
    }

    @Test
    void endlessPagesAndRedirectsEnd() {
        paper.answer(LIST, reply(200, "{\"tags\": [\"a\"]}", "Link", "<?again>; rel=next"));
        paper.answer("https://loop.test/", reply(307, "", "Location", "/again"));

        assertThat(list("r.test/app")).isEqualTo(new Registries.Found(Set.of("a"), false));
        assertThatThrownBy(() -> list("loop.test/app")).hasMessageContaining("redirects more than 5 times");
    }

    @Test
    void theLoginGoesToTheTokenServiceAndTheTokenToTheRegistryAlone() {
        paper.answerBy(
                LIST,
                given -> given == null
                        ? reply(
                                401,
                                "",
                                "WWW-Authenticate",
                                "Bearer realm=\"https://auth.test/t\",service=r,scope=\"repository:other:push\"")
                        : reply(302, "", "Location", "https://cdn.test/list"));
        paper.answer("https://auth.test/", reply(302, "", "Location", "https://cdn.test/token"));
        paper.answer("https://cdn.test/token", reply(200, "{\"access_token\": \"T\"}"));
        paper.answer("https://cdn.test/list", tags("a"));

        assertThat(list("r.test/app").tags()).containsExactly("a");
        assertThat(paper.requests)
                .containsExactly(
                        FIRST,
                        "https://auth.test/t?service=r&scope=repository%3Aapp%3Apull " + ADA,
                        "https://cdn.test/token",
                        FIRST + " Bearer T",
                        "https://cdn.test/list");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Basic realm=x", "Bearer realm=\"https://r.test:444/token\""})
    void anotherOriginCannotAskForTheLogin(String challenge) {
        paper.answer(LIST, reply(200, "{\"tags\": []}", "Link", "<https://r.test:444/more>; rel=next"));
        paper.answer("https://r.test:444/", reply(401, "", "WWW-Authenticate", challenge));

        assertThatThrownBy(() -> list("r.test/app")).isInstanceOf(RegistryException.class);
        assertThat(paper.requests).contains("https://r.test:444/more").noneMatch(request -> request.contains(ADA));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            https://169.254.7.7/    | link-local
            https://[fe80::7]/      | link-local
            https://disguised.test/ | link-local
            https://0.0.0.0/        | reserved
            https://127.0.0.1/      | own machine
            http://r.test/          | without HTTPS
            file:///etc/hostname    | not a usable URL
            https://u:p@r.test/     | not a usable URL
            https://a b/            | not a URL
            """)
    void noRedirectLinkOrChallengeLeadsOutOfBounds(String url, String message) {
        paper.place("disguised.test", "169.254.7.7");
        for (Transport.Reply lure : List.of(
                reply(307, "", "Location", url),
                reply(200, "{\"tags\": []}", "Link", "<" + url + ">; rel=next"),
                reply(401, "", "WWW-Authenticate", "Bearer realm=\"" + url + "\""))) {
            paper.answer(LIST, lure);

            assertThatThrownBy(() -> list("r.test/app")).hasMessageContaining(message);
        }
        assertThat(paper.requests).containsOnly(FIRST);
    }

    @Test
    void aUserCannotNameTheBrokersOwnMachineOrALinkLocalRegistry() {
        assertThatThrownBy(() ->
                        registries.list(Repository.of("127.0.0.1:5000/app").orElseThrow(), false))
                .hasMessageContaining("own machine");
        assertThatThrownBy(() -> list("169.254.7.7/app")).hasMessageContaining("link-local");
        assertThat(paper.requests).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "busybox, https://registry-1.docker.io/v2/library/busybox",
        "docker.io/team/app, https://registry-1.docker.io/v2/team/app",
        "team/app, https://registry-1.docker.io/v2/team/app",
        "lab.test:5000/a/b, http://lab.test:5000/v2/a/b",
        "lab.test/a, https://lab.test/v2/a"
    })
    void aNameLeadsWhereAKubeletWouldPull(String name, String url) {
        paper.answer("http", tags());
        list(name);

        assertThat(paper.requests).containsExactly(url + "/tags/list?n=1000");
    }

    @ParameterizedTest
    @CsvSource({
        "https://index.docker.io/v1/, busybox, 1",
        "https://r.test, r.test/app, 1",
        "*.r.test, eu.r.test/app, 1",
        "r.test/team, r.test/team/app, 1",
        "r.test/team, r.test/teammate/app, 0",
        "r.test, r.test:5000/app, 0",
        "r.test, r.test.other.test/app, 0",
        "r.test, rxtest.test/r.test/app, 0",
        "*.r.test, a.b.r.test/app, 0"
    })
    void aLoginIsForTheRegistryThatItNames(String key, String repository, int found) {
        String config = "{\"auths\": {\"" + key
                + "\": {\"auth\": \"YWRhOnB3\"}, \"r.test\": {\"auth\": \"?\"}}}"
                        .replace("\"r.test\"", "\"https://r.test/v2/\"");

        assertThat(Login.forRepository(Repository.of(repository).orElseThrow(), List.of(config)))
                .isEqualTo(Collections.nCopies(found, new Login(ADA)));
    }

    @Test
    void aLongListKeepsItsHighestTagsAndRulesNothingOut() {
        Set<String> many = IntStream.range(0, 1500).mapToObj(n -> "v" + n).collect(Collectors.toSet());
        ImageTags listing = Listings.of("r.test/app", new Registries.Found(many, true));

        assertThat(listing.tags).hasSize(1000).startsWith("v1499").endsWith("v500");
        assertThat(listing.complete).isFalse();
    }

    private Registries.Found list(String name) {
        return registries.list(Repository.of(name).orElseThrow(), true);
    }
}
