package dev.podbroker.selkies.template;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.store.Json;
import java.util.Base64;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class TemplatePropertiesTest {
    private static final String SEED = "115";
    private static final List<String> OPERANDS = List.of(
            "0",
            "1",
            "-1",
            "7",
            "-9223372036854775808",
            "9223372036854775807",
            "1.5",
            "1e300",
            "2i",
            "true",
            "nil",
            "``",
            "`a b`",
            "`é/😀`",
            "\"\\xff\\n\"",
            "`%5.2[1]v%*d`",
            "`(.)|$`",
            ".",
            ".Names",
            ".NoNames",
            ".Params",
            ".Params.x",
            ".Loose",
            ".Env",
            ".Requests",
            ".Limits",
            ".Replicas",
            "(list 1 nil)",
            "(dict)");

    /** A template, and the text that it must give. */
    record Known(String source, String text) {}

    @Property(seed = SEED, tries = 2000)
    void anyJumbleRendersOrFailsWithItsLine(@ForAll("jumbles") String source) {
        TemplateFuzzer.check(source);
    }

    @Property(seed = SEED, tries = 4000)
    void anyFunctionAnswersOrRefusesAnyArguments(@ForAll("calls") String source) {
        TemplateFuzzer.check(source);
    }

    @Property(seed = SEED, tries = 300)
    void nestedBlocksGiveTheTextOfTheBranchesTaken(@ForAll("programs") Known program) {
        assertThat(Sample.render(program.source())).isEqualTo(program.text());
    }

    @Property(seed = SEED, tries = 300)
    void aTemplateThatIsCutShortRendersOrFailsWithItsLine(@ForAll("programs") Known program, @ForAll int cut) {
        TemplateFuzzer.check(program.source()
                .substring(0, Math.floorMod(cut, program.source().length() + 1)));
    }

    @Property(seed = SEED, tries = 300)
    void aValueStaysTextAndSurvivesEachEncoding(@ForAll("texts") String text) {
        String quoted = render("{{quote .}}", text);

        assertThat(render("{{.}}", text)).isEqualTo(text);
        assertThat(render("{{" + quoted + "}}", "")).isEqualTo(text);
        assertThat(Json.parse(render("{{toJson .}}", text), String.class)).isEqualTo(text);
        assertThat(render("{{b64enc .}}", text)).isEqualTo(Base64.getEncoder().encodeToString(text.getBytes(UTF_8)));
        assertThat(render("{{b64enc . | b64dec | b32enc | b32dec}}", text)).isEqualTo(text);
        assertThat(render("{{len .}}", text)).isEqualTo(Integer.toString(text.getBytes(UTF_8).length));
    }

    @Property(seed = SEED, tries = 300)
    void aPrintedFloatReadsBackAsItself(@ForAll long bits) {
        double number = Double.longBitsToDouble(bits);

        assertThat(Double.valueOf(render("{{.}}", number).replace("Inf", "Infinity")))
                .isEqualTo(Double.valueOf(number));
    }

    @Provide
    Arbitrary<String> jumbles() {
        Arbitrary<String> syntax = Arbitraries.of(
                "{{",
                "}}",
                "{{- ",
                " -}}",
                "/*",
                "*/",
                " ",
                " ",
                "\n",
                "(",
                ")",
                "|",
                ":=",
                "=",
                ",",
                "$",
                "$x",
                "\"",
                "'",
                "`",
                "\\",
                "if ",
                "range ",
                "with ",
                "{{else}}",
                "{{end}}",
                "define ",
                "block ",
                "template ",
                "print ",
                "0x",
                "_",
                "e");
        return Arbitraries.oneOf(syntax, syntax, Arbitraries.of(OPERANDS))
                .list()
                .ofMaxSize(12)
                .map(parts -> "{{" + String.join("", parts) + "}}");
    }

    @Provide
    Arbitrary<String> calls() {
        return Arbitraries.of(Functions.ALL.names()).flatMap(name -> {
            Functions.Definition function = Functions.ALL.find(name).orElseThrow();
            return Arbitraries.of(OPERANDS)
                    .list()
                    .ofMinSize(function.fewest())
                    .ofMaxSize(Math.min(function.most(), 4))
                    .map(arguments -> "{{" + name + " " + String.join(" ", arguments) + "}}");
        });
    }

    @Provide
    Arbitrary<Known> programs() {
        Arbitrary<Known> leaves = Arbitraries.of(
                new Known("a }}\n", "a }}\n"),
                new Known("{{$.App}}", "desk"),
                new Known("<\n {{- /* {{end}} */ -}} >", "<>"),
                new Known("{{`{{` | print}}", "{{"));
        return Arbitraries.recursive(
                () -> leaves,
                inner -> Combinators.combine(
                                inner, inner, Arbitraries.integers().between(0, 4))
                        .as(TemplatePropertiesTest::combine),
                1,
                4);
    }

    @Provide
    Arbitrary<String> texts() {
        Arbitrary<Integer> runes = Arbitraries.oneOf(
                Arbitraries.integers().between(0, 0xFF), Arbitraries.integers().between(0, Character.MAX_CODE_POINT));
        return runes.filter(Bytes::isRune)
                .map(Character::toString)
                .list()
                .ofMaxSize(20)
                .map(parts -> String.join("", parts));
    }

    private static Known combine(Known one, Known other, int how) {
        String branches = one.source() + "{{else}}" + other.source() + "{{end}}";
        return switch (how) {
            case 0 -> new Known("{{if $x := 1}}" + branches, one.text());
            case 1 -> new Known("{{with $.Params.x}}" + branches, other.text());
            case 2 ->
                new Known("{{range $i, $v := until 2}}" + branches, one.text().repeat(2));
            case 3 -> new Known("{{if 0}}{{else if $.Blank}}" + branches, other.text());
            default -> new Known(one.source() + other.source(), one.text() + other.text());
        };
    }

    private static String render(String source, Object context) {
        return Template.parse("t.tmpl", source).render(context);
    }
}
