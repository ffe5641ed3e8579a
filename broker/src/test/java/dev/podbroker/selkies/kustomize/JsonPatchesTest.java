package dev.podbroker.selkies.kustomize;

import static dev.podbroker.selkies.kustomize.Builds.object;
import static dev.podbroker.selkies.kustomize.Builds.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonPatchesTest {
    private static final String WIDGET = object("a.test/v1 Widget", "w", "spec: {a: 1, list: [p, q]}");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {op: replace, path: /spec/b, value: 2}          | {a: 1, b: 2, list: [p, q]}
            {op: add, path: /spec/list/0, value: o}         | {a: 1, list: [o, p, q]}
            {op: add, path: /spec/list/-, value: r}         | {a: 1, list: [p, q, r]}
            {op: add, path: /spec/b~1c~0, value: }          | {a: 1, b/c~: null, list: [p, q]}
            {op: add, path: /spec/80, value: 2}             | {a: 1, 80: 2, list: [p, q]}
            {op: remove, path: /spec/list/0}                | {a: 1, list: [q]}
            {op: move, from: /spec/a, path: /spec/b}        | {b: 1, list: [p, q]}
            {op: copy, from: /spec/a, path: /spec/list/1}   | {a: 1, list: [p, 1, q]}
            {op: test, path: /spec/a, value: 1.0}           | {a: 1, list: [p, q]}
            {op: test, path: /spec/b, value: null}          | {a: 1, list: [p, q]}
            {op: test, path: /metadata/name, value: p-w}    | {a: 1, list: [p, q]}
            """)
    void operationsApply(String operation, String spec) {
        assertThat(Builds.of(WIDGET).jsonPatch("- " + operation).at("/spec")).isEqualTo(yaml(spec));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{op: test, path: /spec/a, value: hunter2}",
                "{op: remove, path: /spec/b}",
                "{op: remove, path: /spec/list/2}",
                "{op: remove, path: /spec/list/-}",
                "{op: add, path: /spec/b/c, value: 1}",
                "{op: add, path: /spec/list/3, value: 1}",
                "{op: add, path: /spec/list/x, value: 1}",
                "{op: add, path: /spec/list/99999999999, value: 1}",
                "{op: replace, path: /spec/list/2, value: 1}",
                "{op: replace, path: /spec/list/-, value: 1}",
                "{op: replace, path: /spec/b/c, value: 1}",
                "{op: move, path: /spec/b}",
                "{op: copy, from: spec, path: /spec/b}",
                "{op: merge, path: /spec}",
                "{op: add, path: '', value: 1}",
                "text"
            })
    void aFailedOperationNamesItsLine(String operation) {
        assertThatThrownBy(() -> Builds.of(WIDGET)
                        .jsonPatch("- {op: test, path: /kind, value: Widget}\n\n- " + operation)
                        .all())
                .isInstanceOf(BuildException.class)
                .hasMessageStartingWith("jsonpatch:3: ")
                .hasMessageNotContaining("hunter2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "# comment\n", "[]"})
    void anEmptyPatchIsAnError(String text) {
        assertThatThrownBy(() -> Builds.of(WIDGET).jsonPatch(text).all())
                .hasMessageContaining("jsonpatch: the JSON patch is empty");
    }

    @Test
    void theTargetsVersionCounts() {
        assertThatThrownBy(() -> Builds.of(WIDGET.replace("/v1", "/v2"))
                        .jsonPatch("[{op: remove, path: /spec}]")
                        .all())
                .hasMessage("jsonpatch: the patch has no target: the build holds no a.test/v1 Widget named w");
    }

    @Test
    void copiesCannotMultiplyWithoutEnd() {
        String doubling = IntStream.range(0, 40)
                .mapToObj("- {op: copy, from: /spec, path: /spec/k%d}\n"::formatted)
                .collect(Collectors.joining());
        assertThatThrownBy(() -> Builds.of(WIDGET).jsonPatch(doubling).all())
                .hasMessageContaining("more than 200000 values");
    }

    @Test
    void aPatchSeesTheLabelsAndWhatItAddsGetsNoneButIsRenamed() {
        Builds build = Builds.of(
                        object("apps/v1 StatefulSet", "s", "spec: {}"),
                        object("storage.k8s.io/v1 StorageClass", "fast", ""))
                .jsonPatch(new Target("apps/v1", "StatefulSet", "s"), """
                        - {op: remove, path: /spec/selector/matchLabels/l}
                        - {op: add, path: /spec/volumeClaimTemplates, value: [{spec: {storageClassName: fast}}]}
                        """);
        assertThat(build.at("/spec/selector/matchLabels")).isEqualTo(yaml("{}"));
        assertThat(build.at("/spec/volumeClaimTemplates")).isEqualTo(yaml("[{spec: {storageClassName: p-fast}}]"));
    }
}
