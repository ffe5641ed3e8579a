package dev.podbroker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.testing.SharedData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BundleCommandsTest {
    private static final String APP = """
            apiVersion: gcp.solutions/v1
            kind: BrokerAppConfig
            metadata: {name: web}
            spec:
              bundle: {configMapRef: {name: files}}
              serviceName: web
              defaultRepo: example.com/web
              userParams: [{name: note}]
            """;
    private static final String PODS = """
            apiVersion: apps/v1
            kind: StatefulSet
            metadata: {name: web, annotations: {note: "{{.UserParams.note}}"}}
            """;

    @TempDir
    private Path folder;

    private Path app;

    @BeforeEach
    void writeAnApp() throws IOException {
        app = Files.writeString(folder.resolve("app.yaml"), APP);
        Files.createDirectory(folder.resolve("files"));
        write("resource-pods.yaml.tmpl", PODS);
    }

    @Test
    void withoutAContextRenderPrintsWhatThisBrokerApplies() {
        Printed printed = Printed.by(
                "render",
                SharedData.of("selkies/cases/jupyter-default/app.yaml"),
                "--bundles",
                SharedData.of("selkies/bundles"),
                "--user",
                "ada@example.com",
                "--tier",
                "ludicrous",
                "--param",
                "enablePersistence=true",
                "--namespace",
                "lab");
        Map<String, Object> objects = SelkiesCasesTest.objects(printed.out());
        assertThat(objects.keySet()).noneMatch(key -> key.startsWith("VirtualService"));
        assertThat(objects.get("StatefulSet jupyter-notebook-3ca93ad87e-jupyter"))
                .asString()
                .contains("tier2", "name=persist", "app.broker/broker=lab");
        assertThat(objects.get("NetworkPolicy deny-all")).asString().contains("kubernetes.io/metadata.name=lab");
    }

    @Test
    void aPoolIsPrintedWithOneClaim() {
        Printed printed = Printed.by(
                "render",
                SharedData.of("selkies/cases/vdi-pool/app.yaml"),
                "--bundles",
                SharedData.of("selkies/bundles"),
                "--user",
                "ada@example.com");
        assertThat(SelkiesCasesTest.objects(printed.out()))
                .containsKeys("Namespace blender", "Deployment blender", "Service blender-3ca93ad87e-vdi");
        assertThat(printed.out()).startsWith("---\napiVersion: v1\nkind: Namespace\n");
    }

    @Test
    void aBundleMayBeAConfigMapInTheAppsFile() throws IOException {
        Files.writeString(
                app,
                APP
                        + "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: files}\ndata:\n  resource-pods.yaml.tmpl: |\n"
                        + PODS.indent(4));
        assertThat(Printed.by("render", app, "--param", "note=on").out()).contains("note: \"on\"");
        assertThat(Printed.by("validate", app))
                .extracting(Printed::exit, Printed::err)
                .containsExactly(0, "");
    }

    @ParameterizedTest
    @ValueSource(strings = {"render", "validate"})
    void aFaultNamesTheAppTheConfigMapTheFileAndTheLine(String command) throws IOException {
        write("patch-x.yaml.tmpl", "\n{{if false}}{{env \"HOME\"}}{{end}}");
        Printed printed = Printed.by(command, app, "--bundles", folder);
        assertThat(printed).extracting(Printed::exit, Printed::out).containsExactly(1, "");
        assertThat(printed.err())
                .startsWith(app + ":5: spec.bundle: files/patch-x.yaml.tmpl:2: ")
                .contains("env");
    }

    @Test
    void aMissingBundleIsAnErrorOnceAFolderIsNamed() {
        assertThat(Printed.by("render", app).err()).contains("the ConfigMap files does not exist; name the folder");
        assertThat(Printed.by("validate", app).exit()).isZero();
        assertThat(Printed.by("validate", app, "--bundles", folder.resolve("files"))
                        .exit())
                .isOne();
        assertThat(Printed.by("validate", app, "--bundles", app).err()).contains("is no folder");
    }

    @Test
    void theFieldsOfABundleAppAreCheckedWithoutItsBundle() throws IOException {
        Files.writeString(app, APP.replace("serviceName: web", "shutdownHooks: [{selector: 'a in', command: sync}]"));
        Printed printed = Printed.by("validate", app);
        assertThat(printed.exit()).isOne();
        assertThat(printed.err()).contains("spec.serviceName: is required", ":6: spec.shutdownHooks[0].selector: ");
    }

    @Test
    void validateWarnsOfARuleThatWouldNotBeServed() throws IOException {
        write("resource-rules.yaml", """
                apiVersion: networking.istio.io/v1beta1
                kind: VirtualService
                metadata: {name: web}
                spec: {hosts: ["*"], gateways: [pod-broker-system/pod-broker-gateway], http: [{route: [{destination: {host: elsewhere}}]}]}
                """);
        Printed printed = Printed.by("validate", app, "--bundles", folder);
        assertThat(printed.exit()).isZero();
        assertThat(printed.err()).contains("warning: spec.bundle: ", "VirtualService");
    }

    @Test
    void aFileThatIsNoTextIsSkippedAsKubectlSkipsIt() throws IOException {
        Files.write(folder.resolve("files/logo.png"), new byte[] {(byte) 0x89, (byte) 0xFF});
        assertThat(Printed.by("render", app, "--bundles", folder).exit()).isZero();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {}                                                        | 2 | stage must be
            {"stage": "session"                                       | 2 | cannot be read
            {"stage": "pool"}                                         | 2 | context must be an object
            {"stage": "pool", "context": {"User": {}}}                | 2 | cannot be read
            {"stage": "pool", "context": {}, "pullSecrets": [{}]}     | 2 | needs a metadata.name
            {"stage": "pool", "tier": "x", "context": {"Namespace": "n"}} | 1 | There is no tier named x
            {"stage": "session", "context": {"UserParams": {"note": "a\\nb: c"}}} | 1 | The option note must be one line
            """)
    void aFaultyContextIsRefusedWithItsCause(String json, int exit, String cause) throws IOException {
        Printed printed = Printed.by(
                "render",
                app,
                "--bundles",
                folder,
                "--context",
                Files.writeString(folder.resolve("context.json"), json));
        assertThat(printed.err()).contains(cause).doesNotContain("\tat ");
        assertThat(printed).extracting(Printed::exit, Printed::out).containsExactly(exit, "");
    }

    private void write(String key, String text) throws IOException {
        Files.writeString(folder.resolve("files").resolve(key), text);
    }
}
