package dev.podbroker.appfile;

import static dev.podbroker.appfile.AppFiles.HEAD;
import static dev.podbroker.appfile.AppFiles.SOUND;
import static dev.podbroker.appfile.AppFiles.said;
import static dev.podbroker.appfile.AppFiles.specOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import dev.podbroker.crds.AppSpec;
import dev.podbroker.store.Json;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class SavedFormsTest {
    private static final String JSON = """
            {
              "apiVersion": "gcp.solutions\\/v1",
              "kind": "BrokerAppConfig",
              "metadata": {"name": "demo"},
              "spec": {
                "defaultRepo":"example.com/demo",
                "container": {"port":8080}
              }
            }
            """;

    private AppFiles files;

    @BeforeEach
    void useFolder(@TempDir Path folder) {
        files = new AppFiles(folder);
    }

    static Stream<Named<String>> forms() {
        return Stream.of(
                named("CRLF", SOUND.replace("\n", "\r\n")),
                named("no last line break", SOUND.strip()),
                named("empty documents", "---\n---\n# nothing\n---\n" + SOUND + "...\n---\n"),
                named(
                        "other kinds",
                        "apiVersion: v1\nkind: Service\n---\n" + SOUND
                                + "---\napiVersion: gcp.solutions/v1\nkind: BrokerAppUserConfig\n---\napiVersion: other.io/v1\nkind: BrokerConfig\n---\n- a list\n"),
                named("List", "apiVersion: v1\nkind: List\nitems:\n-\n" + SOUND.indent(2)),
                named("JSON", JSON),
                named("JSON with tabs", JSON.replace("  ", "\t")),
                named("tab before a comment", SOUND.replace("demo\n", "demo\t# ours\n")),
                named("keys with no value", SOUND + "  home:\n  defaultTag: ~\n  nodeTiers: null\n"),
                named("kubectl get", SOUND.replace("metadata: {name: demo}", """
                        metadata:
                          name: demo
                          namespace: pod-broker-system
                          creationTimestamp: 2025-01-02T03:04:05Z
                          generation: 3
                          resourceVersion: "812"
                          managedFields:
                          - {manager: kubectl, fieldsType: FieldsV1, fieldsV1: {"f:spec": {.: {}}}}
                        status: {conditions: [{type: Ready, status: "True"}], later: 1}""")));
    }

    @ParameterizedTest
    @MethodSource("forms")
    void readsLikeACleanFile(String form) {
        AppFile read = files.read(form);

        assertThat(said(read)).isEmpty();
        assertThat(read.complete()).isTrue();
        assertThat(Json.text(specOf(read)))
                .isEqualTo("{\"container\":{\"port\":8080},\"defaultRepo\":\"example.com/demo\"}");
        assertThat(read.apps().get(0).stored().metadata())
                .isEqualTo(new ObjectMetaBuilder().withName("demo").build());
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void followsAByteOrderMark(String charset) {
        byte[] saved = ("\uFEFF" + SOUND + "  displayName: Café\n").getBytes(Charset.forName(charset));

        assertThat(specOf(files.read(saved)).displayName).isEqualTo("Café");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "x"})
    void keepsEmojiWhereverTheyFall(String shift) {
        String text = shift + "😀".repeat(2000);

        assertThat(specOf(files.withSpec("description: " + text)).description).isEqualTo(text);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1.10", "010", "1e3", "0x1F", "1_000", "1234e56", "yes", "Off", "true"})
    void keepsTheTextOfAnUnquotedTag(String tag) {
        AppFile read = files.withSpec("defaultTag: " + tag);

        assertThat(specOf(read).defaultTag).isEqualTo(tag);
        assertThat(said(read))
                .singleElement()
                .asString()
                .startsWith("6: warning: spec.defaultTag: kubectl needs this quoted, as \"" + tag + "\"");
    }

    @ParameterizedTest
    @ValueSource(strings = {"'1.10'", "!!str 1.10", "1.10.2", "2025-01-02", "v1"})
    void hasNoWarningForWhatKubectlTakesAsText(String tag) {
        assertThat(said(files.withSpec("defaultTag: " + tag))).isEmpty();
    }

    @Test
    void keepsTheTextWhereverAStringIsMeant() {
        AppFile read = files.read(HEAD.replace("{name: demo}", "{name: demo, labels: {v: 1.0}}") + """
                  container: {command: [sleep, 010], headers: {X-On: on}}
                  appEnv: [{name: V, value: 1.50}]
                  userParams: [{name: p, type: bool, default: true}]
                  podTemplate:
                    metadata: {labels: {v: 2.0}}
                    spec: {containers: [{name: app, env: [{name: E, value: no}]}]}
                ---
                {apiVersion: v1, kind: ConfigMap, metadata: {name: list}, data: {ids: 007, none: }}
                """);

        AppSpec spec = specOf(read);
        assertThat(read.apps().get(0).stored().metadata().getLabels()).containsEntry("v", "1.0");
        assertThat(spec.container.command).containsExactly("sleep", "010");
        assertThat(spec.container.headers).containsEntry("X-On", "on");
        assertThat(spec.appEnv.get(0).value).isEqualTo("1.50");
        assertThat(spec.userParams.get(0).defaultValue).isEqualTo("true");
        assertThat(Json.text(spec.podTemplate)).contains("\"v\":\"2.0\"", "\"value\":\"no\"");
        assertThat(read.configMaps()).isEqualTo(Map.of("list", Map.of("ids", "007")));
        assertThat(said(read)).hasSize(8).allMatch(line -> line.contains("kubectl needs this quoted"));
    }

    @ParameterizedTest
    @CsvSource({"2, 2, 0", "\"2\", 2, 0", "2.0, 2, 0", "500m, 500m, 0", "0.5, 0.5, 1"})
    void readsCpuInEachForm(String written, String read, int warnings) {
        AppFile file = files.withSpec("nodeTiers: [{name: a, resources: {requests: {cpu: " + written + "}}}]");

        assertThat(specOf(file).nodeTiers.get(0).resources.requests.get("cpu")).hasToString(read);
        assertThat(said(file)).hasSize(warnings);
    }

    @ParameterizedTest
    @CsvSource({"yes, true", "On, true", "y, true", "TRUE, true", "no, false", "off, false"})
    void readsBooleansAsKubectlDoes(String written, boolean read) {
        AppFile file = files.withSpec("disabled: " + written);

        assertThat(specOf(file).disabled).isEqualTo(read);
        assertThat(said(file)).isEmpty();
    }

    @Test
    void readsQuotedNumbersAndBooleansWithAWarning() {
        AppFile read = files.withSpec("container: {port: \"8080\"}\ndisabled: 'true'");

        assertThat(specOf(read).container.port).isEqualTo(8080);
        assertThat(specOf(read).disabled).isTrue();
        assertThat(said(read))
                .containsExactly(
                        "6: warning: spec.container.port: kubectl refuses a quoted number; write 8080 without quotes",
                        "7: warning: spec.disabled: kubectl refuses a quoted boolean; write true without quotes");
    }

    @Test
    void keepsAPodTemplateAsWrittenWithItsNulls() {
        AppFile read = files.withSpec("""
                podTemplate:
                  spec:
                    securityContext: null
                    containers: [{name: app, resources: {limits: {cpu: 0.5, ephemeral-storage: }}, livenessProbe: {tcpSocket: {port: 80}}}]
                    volumes: [{name: key, secret: {defaultMode: 0440}}]
                """);

        assertThat(said(read)).isEmpty();
        assertThat(Json.tree(specOf(read).podTemplate)).isEqualTo(Json.parse("""
                {"spec": {"securityContext": null,
                  "containers": [{"name": "app", "resources": {"limits": {"cpu": "0.5", "ephemeral-storage": null}},
                                  "livenessProbe": {"tcpSocket": {"port": 80}}}],
                  "volumes": [{"name": "key", "secret": {"defaultMode": 288}}]}}
                """, JsonNode.class));
    }

    @Test
    void mergesAnchorsBelowAMappingsOwnKeys() {
        AppSpec spec = specOf(files.withSpec("""
                nodeTiers:
                  - &small {name: small, nodeLabel: one, costPerHour: 0.1}
                  - &gpu {name: gpu, nodeLabel: two, authorizedGroups: &ml [ml]}
                  - {name: both, <<: [*gpu, *small]}
                authorizedGroups: *ml
                """));

        assertThat(spec.nodeTiers.get(2))
                .extracting("name", "nodeLabel", "costPerHour")
                .containsExactly("both", "two", 0.1);
        assertThat(spec.authorizedGroups).containsExactly("ml");
    }
}
