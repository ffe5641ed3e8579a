package dev.podbroker.selkies.template;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TemplateTest {
    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '~', textBlock = """
            a⏎{{if false}}{{nope}}{{end}}           => 2: function "nope" not defined
            {{/* ⏎⏎ */ -}}⏎⏎{{ $x }}                => 5: undefined variable $x
            {{`⏎`}}⏎{{range .}}⏎⏎                   => 3: this {{range}} has no {{end}}
            ⏎{{ .App ⏎ }}                           => 2: unclosed action: }} must be on the line of its {{
            ⏎⏎{{template "x"}}                      => 3: template "x" not defined
            {{ .a-b }}                              => 1: unexpected -b after an operand
            {{ 'abc' }}                             => 1: 'abc' is not one character; strings go in double quotes
            {{env "COOKIE_SECRET"}}                 => 1: function "env" not defined: templates cannot read the environment or the network
            {{expandenv "$HOME"}}                   => 1: function "expandenv" not defined: templates cannot read the environment or the network
            {{getHostByName "localhost"}}           => 1: function "getHostByName" not defined: templates cannot read the environment or the network
            {{randAlphaNum 8}}                      => 1: function "randAlphaNum" not defined: a template must render alike every time
            """)
    void parsingAloneFindsTheMistakeAndItsLine(String source, String message) {
        assertThat(failure(() -> Template.parse("t.tmpl", source.replace('⏎', '\n'))))
                .hasMessage("t.tmpl:" + message);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '~', textBlock = """
            ⏎{{.Nope}}                                       => 2: a value of type main.Context has no field Nope
            {{if 0}}⏎{{else if .Limits.CPU}}⏎{{end}}         => 2: a nil pointer has no field CPU
            {{define "a"}}⏎{{div 1 .}}{{end}}⏎{{template "a" 0}} => 2: div: division by zero
            ⏎⏎{{eq .Params.x "secret"}}                      => 3: eq: cannot compare a missing value with a value of type string
            {{contains "a" .Params.x}}                       => 1: contains: argument 2 must be a string, but is a missing value
            {{trunc 1}}                                      => 1: trunc: takes 2 arguments but got 1
            {{fail "no café"}}                               => 1: fail: no café
            """)
    void aFailedActionNamesItsLineAndCause(String source, String message) {
        assertThat(failure(() -> Sample.render(source.replace('⏎', '\n')))).hasMessage("t.tmpl:" + message);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '~', textBlock = """
            {{$l := until 2000}}{{range $l}}{{range $l}}{{range $l}}{{end}}{{end}}{{end}}     => steps
            {{define "a"}}{{template "a"}}{{end}}{{template "a"}}                             => nested more than 250
            {{$s := repeat 9999 "x"}}{{range until 999}}{{$s}}{{end}}                         => longer than 4 MiB
            {{$s := "x"}}{{range until 99}}{{$s = cat $s $s}}{{end}}                          => longer than 4 MiB
            {{repeat 9223372036854775807 "abcd"}}                                             => longer than 4 MiB
            {{indent 99999 (repeat 99999 "\\n")}}                                             => longer than 4 MiB
            {{replace "" (repeat 99999 "x") (repeat 99999 "x")}}                              => longer than 4 MiB
            {{regexReplaceAllLiteral "" (repeat 999 "x") (repeat 99999 "x")}}                 => longer than 4 MiB
            {{join (repeat 99999 "x") (until 999)}}                                           => longer than 4 MiB
            {{printf "%999999d" (until 99)}}                                                  => longer than 4 MiB
            {{until 9223372036854775807}}                                                     => more than 100000 items
            {{$l := list 1}}{{range until 99}}{{$l = concat $l $l}}{{end}}                    => more than 100000 items
            {{splitList "" (repeat 999999 "x")}}                                              => more than 100000 items
            {{$l := list}}{{range until 999}}{{$l = append $l (repeat 999999 "x")}}{{end}}    => more than 64 MiB
            {{$l := list}}{{range until 60}}{{$l = list $l $l}}{{end}}{{deepCopy $l}}         => more than 64 MiB
            {{$d := dict}}{{set $d "self" $d}}                                                => holds itself
            {{$d := dict}}{{toJson (set $d "self" $d)}}                                       => holds itself
            {{$d := dict}}{{$_ := set $d "self" $d}}{{$_ := merge $d $d}}                     => holds itself
            {{$d := dict}}{{$_ := set $d "self" $d}}{{deepEqual $d $d}}                       => holds itself
            {{contains (print (repeat 999999 "a") "b") (repeat 2999999 "a")}}                 => steps
            {{regexMatch "(a?){900}x" (repeat 999999 "a")}}                                   => too large
            {{regexMatch "a{1,999}x" (repeat 999999 "a")}}                                    => steps
            {{regexMatch "((a{999}){999}){999}" ""}}                                          => regular expression
            """)
    void aRunawayTemplateEndsAtALimit(String source, String reason) {
        Template template = Template.parse("t.tmpl", source);

        assertThat(failure(() -> template.render(null, new Budget(() -> 0))).reason())
                .contains(reason);
    }

    @Test
    void timeRunsOutWhileRenderingAndNotBetweenRenderings() {
        AtomicLong seconds = new AtomicLong();
        Budget idle = new Budget(() -> TimeUnit.SECONDS.toNanos(seconds.get()));
        Template template = Template.parse("t.tmpl", "{{range until 20}}x{{end}}");
        seconds.set(1000);

        assertThat(template.render(null, idle)).hasSize(20);
        assertThat(failure(() ->
                        template.render(null, new Budget(() -> TimeUnit.SECONDS.toNanos(seconds.incrementAndGet())))))
                .hasMessageContaining("more than 10 s");
    }

    @Test
    void filesThatShareABudgetAreLimitedTogether() {
        Template template = Template.parse("t.tmpl", "{{range until 10}}{{$_ := repeat 4000000 `x`}}{{end}}");
        Budget shared = new Budget(() -> 0);

        assertThat(template.render(null, shared)).isEmpty();
        assertThat(failure(() -> template.render(null, shared))).hasMessageContaining("64 MiB");
    }

    @Test
    void theDeepestTemplateFitsHalfTheUsualStack() throws InterruptedException {
        String deepest = "{{define `a`}}{{" + "print (".repeat(99) + "." + ")".repeat(99)
                + " | len}}{{template `a` .}}{{end}}"
                + "{{$l := 1}}{{range until 99}}{{$l = list $l}}{{end}}{{template `a` $l}}";
        List<String> reasons = new CopyOnWriteArrayList<>();
        Thread small = new Thread(
                null,
                () -> Stream.of(deepest, "{{if 1}}".repeat(9999), "{{" + "(".repeat(9999) + "}}")
                        .forEach(source ->
                                reasons.add(failure(() -> Sample.render(source)).reason())),
                "small",
                512 << 10);
        small.start();
        small.join();

        assertThat(reasons).hasSize(3).allMatch(reason -> reason.contains("nested more than"));
    }

    @Test
    void aLongChainOfElseIfIsNoNesting() {
        assertThat(Sample.render("{{if 0}}" + "{{else if 0}}".repeat(999) + "{{else}}last{{end}}"))
                .isEqualTo("last");
    }

    @Test
    void aRenderingLeavesNothingBehind() {
        Map<String, Object> context = new HashMap<>(Map.of("a", 1));
        Template template = Template.parse("t.tmpl", "{{.a}}{{$_ := set . `a` 2}}{{.a}}");

        assertThat(template.render(context) + template.render(context)).isEqualTo("1212");
        assertThat(context).isEqualTo(Map.of("a", 1));
    }

    @Test
    void eachLineOfTheOutputKnowsItsSource() {
        Output output = Template.parse("t.tmpl", """
                        {{/* gone */ -}}
                        a
                        {{- range until 2 }}
                        b{{ "x\\ny" }}
                        {{- end }}
                        c
                        """).trace(null, new Budget());

        assertThat(output.text()).isEqualTo("a\nbx\ny\nbx\ny\nc\n");
        assertThat(IntStream.rangeClosed(1, 7).map(output::sourceLine)).containsExactly(2, 4, 4, 4, 4, 6, 6);
    }

    private static TemplateException failure(ThrowingCallable attempt) {
        TemplateException failure = catchThrowableOfType(TemplateException.class, attempt);
        assertThat(failure).isNotNull();
        return failure;
    }
}
