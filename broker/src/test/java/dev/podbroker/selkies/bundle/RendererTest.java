package dev.podbroker.selkies.bundle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podbroker.catalog.Choices;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class RendererTest {

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            main  ; {{.Namespace}} {{.FullName}} {{.ServiceName}} {{.Timestamp}}  ; user-3ca93ad87e web-3ca93ad87e svc 77
            main  ; {{.AppSpec.Type}} {{.AppSpec.LaunchURL}} {{.AppSpec.Deployment.Replicas}} ; statefulset /web/ <nil>
            main  ; {{.AppSpec.Bundle.ConfigMapRef.Name}} {{(index .AppSpec.UserParams 2).Type}} ; main bool
            main  ; {{with .NodeTier.Resources}}{{.Requests.CPU}} {{.Requests.Memory}} {{.Limits}}{{end}} ; 1 <no value> <nil>
            main  ; {{.AppUserConfig.NodeTier}} {{.AppUserConfig.Params.size}} {{.AppParams.sessionKey}} ; small s abc-defg-hij
            main  ; {{.UserParams.flag}} {{.UserParams.other}} {{len .AppMetadata}} ; false <no value> 0
            main  ; {{.Resources}} {{.Patches}}                                   ; [resource-pods.yaml resource-probe.yaml] []
            main  ; {{len .PullSecrets}} {{.PullSecrets}}                         ; 0 []
            alpha ; {{.Namespace}} {{.User}} {{.ProjectID}} {{.AppSpec.Name}} {{.Timestamp}} ; user-3ca93ad87e ada@example.com example-project web 77
            alpha ; ({{.App}}{{.ID}}{{.CookieValue}}{{.Domain}}{{.ImageRepo}}{{.NodeTier.Name}}) {{len .SysParams}} ; () 0
            """)
    void eachBuildOfASessionSeesItsOwnContext(String configMap, String template, String value) {
        assertThat(Bench.probed(new Bench()
                                .probe(configMap, "value: |-\n  " + template)
                                .session())
                        .asString())
                .isEqualTo(value);
    }

    @Test
    void aPoolStandsInForTheUserAndAClaimKeepsThePoolsChoices() {
        String value =
                "value: '{{.Namespace}} {{.User}} {{.ImageTag}} {{.AppParams}} {{.UserParams}} {{.AppSpec.Deployment.Replicas}} {{.AppSpec.Deployment.Selector}}'";
        Bench bench = new Bench("type: deployment").probe("main", value).probe("zeta", value);
        Tenant tenant = Bench.ada(new Choices("bare", null, "2", Map.of("size", "m")));
        assertThat(BundleCheck.stages(bench.app, Surroundings.SAMPLE, tenant))
                .map(stage ->
                        Bench.probed(Renderer.render(stage, bench.bundles())).asString())
                .containsExactly(
                        "web web 1 map[] map[] 2 app=web",
                        "web ada@example.com 1 map[sessionKey:abc-defg-hij] map[] 2 app=web");
    }

    @Test
    void filesGoInByteOrderAndUserBundlesInListOrder() {
        String append = "[{op: add, path: /secrets/-, value: %s}]";
        Bench bench = new Bench()
                .file(
                        "zeta/patch-a.yaml.tmpl",
                        "{apiVersion: v1, kind: ServiceAccount, metadata: {name: {{.Namespace}} }, secrets: []}")
                .file("alpha/jsonpatch-sa-0.yaml", append.formatted("fourth"))
                .file("zeta/jsonpatch-sa-a.json.tmpl", append.formatted("third"))
                .file("zeta/jsonpatch-sa-a-b.yaml", append.formatted("second"))
                .file("zeta/jsonpatch-sa-Z.yaml", append.formatted("first"));
        assertThat(bench.session().shared().get(1).path("secrets").valueStream().map(JsonNode::asString))
                .containsExactly("first", "second", "third", "fourth");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "main/notes.yaml.tmpl",
                "main/resource-x.yml",
                "main/jsonpatch-ns-x.yaml.tmpl",
                "main/jsonpatch-ingress-x.yaml",
                "zeta/jsonpatch-deploy-x.yaml"
            })
    void filesWithoutARoleInTheirBuildAreNotRead(String path) {
        Bench bench = new Bench().file(path, "{{ nonsense");
        assertThat(bench.session()).isEqualTo(new Bench().session());
        assertThat(bench.problems()).isEmpty();
    }

    @Test
    void aYamlFileIsNoTemplate() {
        Bench bench = new Bench()
                .file(
                        "main/resource-a.yaml",
                        "{apiVersion: a.test/v1, kind: Probe, metadata: {name: a}, value: '{{.User}} ${X}'}");
        assertThat(Bench.probed(bench.session()).asString()).isEqualTo("{{.User}} ${X}");
    }

    @Test
    void aPullSecretIsCopiedWithoutItsTiesAndIntoSessionsOnly() {
        Secret secret = new SecretBuilder()
                .withNewMetadata()
                .withName("login")
                .withUid("1")
                .withResourceVersion("2")
                .addToAnnotations("kubectl.kubernetes.io/last-applied-configuration", "{}")
                .endMetadata()
                .withType("kubernetes.io/dockerconfigjson")
                .addToData(".dockerconfigjson", "e30=")
                .build();
        Surroundings around = new Surroundings("", "", "", "", Map.of(), "", List.of(), List.of(secret));
        Bench bench = new Bench().probe("main", "value: {{.PullSecrets}}");
        Rendered session = Renderer.render(
                TemplateContext.session(bench.app, around, Bench.ada(Choices.NONE), Instant.EPOCH), bench.bundles());
        assertThat(Bench.probed(session)).hasToString("[\"login\"]");
        assertThat(session.kinds()).isEqualTo("Probe,Secret,StatefulSet");
        assertThat(session.own().get(2).toString())
                .contains("web-3ca93ad87e-login", "e30=")
                .doesNotContain("uid", "resourceVersion", "kubectl");
        Rendered pool = Renderer.render(TemplateContext.pool(bench.app, around, Instant.EPOCH), bench.bundles());
        assertThat(Bench.probed(pool)).isEmpty();
        assertThat(pool.kinds()).doesNotContain("Secret");
    }

    @Test
    void theDigestFollowsTheFiles() {
        assertThat(new Bench().bundles().digest())
                .isEqualTo(new Bench().bundles().digest())
                .isNotEqualTo(
                        new Bench().file("alpha/resource-a.yaml", "").bundles().digest());
    }

    @Test
    void aTierThatIsNotListedIsRefused() {
        assertThatThrownBy(() -> new Bench().session(Bench.ada(new Choices("huge", null, null, Map.of()))))
                .hasMessage("There is no tier named huge.");
    }
}
