package dev.podbroker.editor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podbroker.appfile.AppText;
import dev.podbroker.identity.Caller;
import dev.podbroker.identity.User;
import dev.podbroker.settings.EditorSettings;
import dev.podbroker.settings.Routing;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EditorRulesTest {
    private static final Caller ADA = new Caller(User.of("ada@example.com"), Set.of());

    @Test
    void theEditorIsOffUntilSomeoneIsNamedAndUnderPathRoutingUntilThatIsAccepted() {
        List<String> ada = List.of("Ada@example.com");

        assertThatThrownBy(() -> editors(List.of(), true, Routing.HOST).require(ADA))
                .hasMessageContaining("editor is off, since");
        assertThatThrownBy(() -> editors(ada, false, Routing.PATH).require(ADA))
                .hasMessageContaining("allow-path-routing");
        assertThat(editors(ada, true, Routing.PATH).include(ADA)).isTrue();
        assertThat(editors(ada, false, Routing.HOST).include(ADA)).isTrue();
        assertThatThrownBy(() -> editors(List.of(" "), false, Routing.HOST))
                .hasMessageContaining("broker.editor.users");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            annotations: {argocd.argoproj.io/tracking-id: "shop:gcp.solutions/BrokerAppConfig:ns/a"} | Argo CD | Application shop.
            labels: {argocd.argoproj.io/instance: shop, app.kubernetes.io/managed-by: Helm} | Argo CD | Application shop.
            labels: {app.kubernetes.io/instance: shop} | Argo CD | or remove the label
            labels: {kustomize.toolkit.fluxcd.io/name: apps, kustomize.toolkit.fluxcd.io/namespace: flux} | Flux | Kustomization flux/apps
            labels: {helm.toolkit.fluxcd.io/name: apps, app.kubernetes.io/managed-by: Helm} | Flux | HelmRelease apps
            annotations: {meta.helm.sh/release-name: apps, meta.helm.sh/release-namespace: ns} | Helm | release ns/apps
            labels: {app.kubernetes.io/managed-by: Helm, app.kubernetes.io/instance: apps} | Helm | its chart
            """)
    void aManagerIsKnownByItsMarks(String metadata, String tool, String source) {
        assertThat(Manager.of(metadataOf(metadata)).orElseThrow().cause().message())
                .startsWith(tool)
                .contains(source);
    }

    @Test
    void otherMarksAreNoManagers() {
        assertThat(Manager.of(metadataOf("labels: {app.kubernetes.io/managed-by: kubectl, team: helm}")))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "no",
                "y",
                "1.10",
                "0x1F",
                "1e3",
                "",
                "~",
                "<<",
                " a",
                "a: b # c",
                "*a",
                "a\n",
                " a\n\tb \n\n",
                "a\r\nb",
                "\u0085\u2028😀\u0007"
            })
    void aTextIsReadAsItWasWritten(String text) {
        String yaml = AppText.write(Map.of(
                "apiVersion",
                "gcp.solutions/v1",
                "kind",
                "BrokerAppConfig",
                "metadata",
                Map.of("name", "a"),
                "spec",
                Map.of("container", Map.of("port", 80, "args", List.of(text)))));

        assertThat(AppText.read(yaml).app().stored().spec().container.args)
                .as(yaml)
                .containsExactly(text);
    }

    private static ObjectMeta metadataOf(String yaml) {
        return new KubernetesSerialization().unmarshal(yaml, ObjectMeta.class);
    }

    private static Editors editors(List<String> users, boolean allowPathRouting, Routing routing) {
        return new Editors(new EditorSettings(users, List.of(), allowPathRouting), routing);
    }
}
