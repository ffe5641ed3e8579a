package dev.podbroker.selkies.bundle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podbroker.catalog.Choices;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class UserValuesTest {
    /** Every kind of place where a template can put a value. */
    private static final List<String> PLACES = List.of(
            "value: V",
            "value: \"V\"",
            "value: 'V'",
            "value: [V, z]",
            "value: ['V', z]",
            "value: [\"V\"]",
            "value: {k: V }",
            "value:\n- V\n- z",
            "value:\n  V",
            "value: |\n  V\n  z",
            "value: a V z",
            "value: z # V");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1920x1080",
                "two words",
                "https://example.com/a?b=1&c=2#d",
                "a,b",
                "it's",
                "-v",
                "Zoë 😀",
                "50%",
                "a*b"
            })
    void ordinaryTextArrivesAsItIs(String text) {
        assertThat(Bench.probed(withText("value: \"V\"", text)).asString()).isEqualTo(text);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a\"\n  privileged: true",
                "a\" #",
                "a\\",
                "a\u2028b",
                "a\u0085b",
                "k: v",
                "{k}",
                "[a]",
                "*alias",
                "&anchor",
                "!!tag",
                "|",
                "- a",
                "$(BROKER_SECRET)",
                "`id`"
            })
    void textThatMeansSomethingInYamlIsRefused(String text) {
        assertThatThrownBy(() -> withText("value: \"V\"", text)).isInstanceOfSatisfying(BundleException.class, e -> {
            assertThat(e.asCause().reason()).isEqualTo("InvalidOption");
            assertThat(e).hasMessageStartingWith("The option text ");
        });
    }

    @Test
    void aCommaOrApostropheIsRefusedOnlyWhereItWouldEndTheValue() {
        assertThatThrownBy(() -> withText("value: [V]", "a,b"))
                .hasMessageContaining("resource-probe.yaml.tmpl:4: a comma or apostrophe");
        assertThatThrownBy(() -> withText("value: ['V']", "a','b")).hasMessageContaining("a comma or apostrophe");
        assertThat(Bench.probed(withText("note: 😀\nvalue: ['V']", "a,b"))).hasToString("[\"a,b\"]");
    }

    @Property(seed = "11", tries = 600)
    void noTextChangesTheStructureWhereverItIsPut(@ForAll("places") String place, @ForAll("texts") String text) {
        String harmless = shape(withText(place, "x"));
        try {
            assertThat(shape(withText(place, text))).isEqualTo(harmless);
        } catch (BundleException refused) {
            assertThat(refused).hasMessageMatching("(?s)The option text .*|main/resource-probe.yaml.tmpl:\\d+: .*");
        }
    }

    @Provide
    Arbitrary<String> places() {
        return Arbitraries.of(PLACES);
    }

    @Provide
    Arbitrary<String> texts() {
        return Arbitraries.of(
                        "a", "a", "a", "b", " ", ",", "'", ":", "-", "?", "#", "&", "*", "!", "|", ">", "%", "\"", "\n",
                        "]", "---")
                .list()
                .ofMinSize(1)
                .ofMaxSize(6)
                .map(parts -> String.join("", parts));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            flag | maybe | The option flag must be true or false.
            size | small | 'The option size must match s|m.'
            """)
    void aParamKeepsToItsTypeAndTheWholeOfItsPattern(String name, String value, String message) {
        assertThatThrownBy(() -> new Bench().session(Bench.ada(new Choices(null, null, null, Map.of(name, value)))))
                .hasMessage(message);
    }

    @Test
    void anEmptyParamTakesTheAdminsDefaultWhichIsNotJudged() {
        assertThat(Bench.probed(withText("value: 'V'", "")).asString()).isEqualTo("as: \"the admin\" likes");
    }

    @Test
    void imagesAndNamesAreJudgedToo() {
        Bench bench = new Bench().probe("main", "value: {{.User}} {{.Username}}");
        assertThatThrownBy(() -> bench.session(Bench.ada(new Choices(null, "a\n  b: c", null, Map.of()))))
                .hasMessageStartingWith("The image's repository");
        assertThatThrownBy(() -> bench.session(Bench.ada(new Choices(null, null, "1 #", Map.of()))))
                .hasMessageStartingWith("The image's tag");
        assertThatThrownBy(() -> bench.session(named("\"a\"@example.com", "a")))
                .hasMessageStartingWith("The user's name");
        assertThatThrownBy(() -> bench.session(named("a@example.com", "a\nb: c")))
                .hasMessageStartingWith("The user's name");
        assertThatThrownBy(() -> bench.session(named("bob@example.com/a", "a"))).hasMessageContaining("'/'");
        assertThat(Bench.probed(bench.session(named("o'neil+lab@example.com", "O'Neil, Pat")))
                        .asString())
                .isEqualTo("o'neil+lab@example.com O'Neil, Pat");
    }

    private static Tenant named(String user, String username) {
        return new Tenant(user, username, "0123456789", "", "", false, Choices.NONE, List.of());
    }

    private static Rendered withText(String place, String text) {
        return new Bench()
                .probe("main", place.replace("V", "{{.UserParams.text}}"))
                .session(Bench.ada(new Choices(null, null, null, Map.of("text", text))));
    }

    private static String shape(Rendered rendered) {
        return rendered.own().stream().map(UserValuesTest::shape).toList().toString();
    }

    private static String shape(JsonNode tree) {
        return tree.isContainer()
                ? tree.propertyNames() + ""
                        + tree.valueStream().map(UserValuesTest::shape).toList()
                : "_";
    }
}
