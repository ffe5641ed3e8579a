package dev.podbroker.selkies.kustomize;

import static dev.podbroker.selkies.kustomize.Builds.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podbroker.store.Json;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class YamlTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            [yes, Y, on, TRUE, no, n, Off]     | [true,true,true,true,false,false,false]
            [yEs, 'yes', "no", !!str on]       | ["yEs","yes","no","on"]
            [010, 0o10, 0x1F, 0b11, -0x10, +7] | [8,8,31,3,-16,7]
            [1.0, 1e3, 08, 1_000, .5, -0.0]    | [1,1000,8,1000,0.5,0]
            [5000000000, 1e400, 0x, 1.2.3, -]  | [5000000000,"1e400","0x","1.2.3","-"]
            [1:30, 2001-12-14, 500m, 4Gi, =]   | ["1:30","2001-12-14","500m","4Gi","="]
            {a: , b: ~, c: null, d: ''}        | {"a":null,"b":null,"c":null,"d":""}
            {1: a, y: b, 010: c}               | {"1":"a","true":"b","8":"c"}
            {a: 1, a: 2}                       | {"a":2}
            [!!int '3', !!binary aGk=, !own x] | [3,"hi","x"]
            [&m {a: 1, b: 2}, {<<: *m, b: 3}]  | [{"a":1,"b":2},{"a":1,"b":3}]
            {<<: [{a: 1}, {a: 2, b: 2}]}       | {"a":1,"b":2}
            {"a":"\\/\\u00e9"}                 | {"a":"/é"}
            [<no value>, a#b]                  | ["<no value>","a#b"]
            """)
    void scalarsHaveTheTypesThatGoGivesThem(String text, String json) {
        assertThat(yaml(text)).isEqualTo(Json.parse(json, JsonNode.class));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[\n\t{\"a\":\t1}\n]",
                "- a:\t1\n",
                "- a: 1\t\n",
                "- a: 1\t# note\n",
                "- {a:\t1}\t\n",
                "- a: 1\r\n"
            })
    void tabsMaySeparate(String text) {
        assertThat(yaml(text)).hasToString("[{\"a\":1}]");
    }

    @Test
    void tabsAndBackslashesThatAreContentStay() {
        assertThat(yaml("a:\t\"\\'\t\"\nb: '\\/'\nc: |\t\n  x\ty\n"))
                .isEqualTo(Json.tree(Map.of("a", "'\t", "b", "\\/", "c", "x\ty\n")));
    }

    @Test
    void onlyResourcesAndMergePatchesGainAFinalNewline() {
        Source source = Source.literal("file", "- |\n  text");
        assertThat(YamlReader.readLines(source, new Budget()).get(0).value()).hasToString("[\"text\\n\"]");
        assertThat(YamlReader.read(source, new Budget()).get(0).value()).hasToString("[\"text\"]");
    }

    static Stream<Arguments> faults() {
        String laughs = IntStream.range(1, 12)
                .mapToObj(i -> "k%d: &k%d [%s]\n".formatted(i, i, ("*k" + (i - 1) + ",").repeat(9)))
                .collect(Collectors.joining("", "k0: &k0 x\n", ""));
        return Stream.of(
                Arguments.of("a: 1\nb: hunter2: c\n", "test:2: is not YAML: mapping values are not allowed here"),
                Arguments.of("a: 1\nb: \u0001\n", "test:2: holds the character U+0001"),
                Arguments.of("a:\n\tb: 1", "test:2: is not YAML"),
                Arguments.of("a: &a [*a]", "test:1: the alias *a names no anchor"),
                Arguments.of("a: &a 1\n---\nb: *a", "test:3: the alias *a names no anchor"),
                Arguments.of("a: .inf", "test:1: .inf has no form in JSON"),
                Arguments.of("a: !!int x", "test:1: a value is tagged as a number"),
                Arguments.of("a: {{b}}", "test:1: a key must be a word or a number"),
                Arguments.of("<<: 1", "test:1: << takes a map"),
                Arguments.of("[".repeat(5000), "test:1: values nest deeper than 64"),
                Arguments.of(
                        "- &a " + "[".repeat(40) + "]".repeat(40) + "\n- " + "[".repeat(40) + "*a" + "]".repeat(40),
                        "test:2: values nest deeper than 64"),
                Arguments.of("- &a x\n" + "- *a\n".repeat(1001), "test:1002: the file has more than 1000 aliases"),
                Arguments.of(
                        "- &a " + "x".repeat(20_000) + "\n- [" + "*a,".repeat(500) + "]",
                        "test:2: the bundle makes more than 8 MiB"),
                Arguments.of(laughs, "test:7: the bundle makes more than 200000 values"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("faults")
    void aFaultNamesItsLineAndQuotesNoValue(String text, String message) {
        assertThatThrownBy(() -> yaml(text))
                .isInstanceOf(BuildException.class)
                .hasMessageStartingWith(message)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void aRenderThatHasHadItsTimeEnds() {
        assertThatThrownBy(() -> Builds.of("a: 1").all(new Budget(Duration.ZERO)))
                .hasMessageContaining("takes longer than");
    }

    @Property(seed = "7", tries = 500)
    void whatIsWrittenIsReadBackUnchanged(@ForAll("texts") String text) {
        ObjectNode tree = Json.object().put(text, text).put("real", 1e-7).putNull("none");
        tree.putArray("empty");
        assertThat(yaml(YamlWriter.document(tree))).isEqualTo(tree);
    }

    @Property(seed = "7", tries = 2000)
    void anyTextIsReadOrRefusedWithItsFile(@ForAll("texts") String text) {
        try {
            assertThat(YamlReader.read(Source.literal("test", text), new Budget()))
                    .noneMatch(document -> document.value().isNull());
        } catch (BuildException e) {
            assertThat(e).hasMessageStartingWith("test");
        }
    }

    @Provide
    Arbitrary<String> texts() {
        return Arbitraries.of(
                        "y", "n", "on", "a", "0", "1e3", "0o7", ".", ":", ": ", "- ", " ", "\t", "\n", "#", "'", "\"",
                        "\\", "\\U", "é", "😀", "[", "]", "{", "}", ",", "&a", "*a", "!", "!!", "%", "|", "?", "<<",
                        "---", "~", "@", "/")
                .list()
                .ofMaxSize(8)
                .map(parts -> String.join("", parts));
    }
}
