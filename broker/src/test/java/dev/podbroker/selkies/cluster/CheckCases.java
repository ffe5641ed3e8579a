package dev.podbroker.selkies.cluster;

import static dev.podbroker.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Catalog;
import dev.podbroker.catalog.Choices;
import dev.podbroker.session.SessionKey;
import dev.podbroker.store.Json;
import dev.podbroker.testing.SampleBundles;
import dev.podbroker.testing.Samples;
import dev.podbroker.testing.SharedData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What an app's status says before anyone clicks, and whether upstream's apps are accepted by a real API server. */
abstract class CheckCases extends OnYard {

    @Test
    void anAppIsOfferedOnceItsBundleExistsAndAMistakeInItShowsWithFileAndLine() {
        String app = Yard.unique("notes");
        Catalog catalog = new Catalog(yard.controller.store());
        yard.put(SampleBundles.notes(app, ""));
        assertThat(why(app)).startsWith("BundleMissing").contains(app);
        assertThat(catalog.offeredTo(Samples.ada())).extracting(App::name).doesNotContain(app);

        yard.put(SampleBundles.notesBundle(app, Map.of("resource-bad.yaml.tmpl", "# fine\n{{env \"HOME\"}}")));
        assertThat(why(app)).startsWith("InvalidBundle").contains(app + "/resource-bad.yaml.tmpl:2");

        yard.put(SampleBundles.notesBundle(app, Map.of()));
        assertThat(why(app)).isEmpty();
        assertThat(yard.workloads.whyPartlyServed(yard.app(app))).isEmpty();
        assertThat(catalog.offeredTo(Samples.ada())).extracting(App::name).contains(app);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {apiVersion: batch/v1, kind: Job, metadata: {name: x}} | MissingRight | jobs.batch (get, create, patch, delete). Set the chart's selkies.enabled
            {apiVersion: example.com/v1, kind: Gadget, metadata: {name: x}} | UnknownKind | no such kind in example.com/v1
            """)
    void whatTheClusterWouldNotAllowShowsAndNothingIsApplied(String object, String reason, String words) {
        String app = yard.notes(Map.of("resource-more.yaml", object), "");

        assertThat(why(app)).startsWith(reason).contains(words);
        assertThat(yard.refusal(app, ada).why().reason()).isEqualTo(reason);
        assertThat(yard.admin.namespaces().withName(home).get()).isNull();
    }

    @Test
    void aFieldOrARuleThatWouldHaveNoEffectIsReported() {
        assertThat(why(yard.notes(Map.of(), "egress: {mode: none}"))).startsWith("InvalidApp: spec.egress");
        assertThat(why(yard.notes(Map.of(), "shutdownHooks: [{selector: 'a b', command: x}]")))
                .contains("spec.shutdownHooks[0].selector");

        String app = yard.notes(
                Map.of(
                        "jsonpatch-virtualservice-x.yaml",
                        "[{op: add, path: /spec/http/0/match/0/uri, value: {regex: .*}}]"),
                "");
        assertThat(why(app)).isEmpty();
        assertThat(yard.workloads.whyPartlyServed(yard.app(app)).orElseThrow().message())
                .startsWith("VirtualService desk, http[0]")
                .contains("regex");
    }

    @Test
    void configConnectorsObjectsAreAppliedOnceItsKindExists(@TempDir Path folder) throws IOException {
        String app = yard.notes(Map.of(), "");
        yard.stop(yard.start(app, ada));
        yard.api.loadCrds(Files.writeString(folder.resolve("crd.yaml"), """
                apiVersion: apiextensions.k8s.io/v1
                kind: CustomResourceDefinition
                metadata: {name: iampolicymembers.iam.cnrm.cloud.google.com}
                spec:
                  group: iam.cnrm.cloud.google.com
                  scope: Namespaced
                  names: {kind: IAMPolicyMember, plural: iampolicymembers}
                  versions:
                    - name: v1beta1
                      served: true
                      storage: true
                      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
                """));

        eventually().pollInterval(Duration.ofSeconds(1)).until(() -> {
            yard.stop(yard.start(app, ada));
            return yard.admin.raw("/apis/iam.cnrm.cloud.google.com/v1beta1/namespaces/" + home + "/iampolicymembers/"
                            + home + "-wi")
                    != null;
        });
    }

    @TestFactory
    Stream<DynamicTest> theApiServerAcceptsWhatUpstreamsAppsRender() throws IOException {
        for (Path bundle : folders("selkies/bundles")) {
            yard.put(SampleBundles.configMap(bundle.getFileName().toString(), SampleBundles.filesIn(bundle)));
        }
        return folders("selkies/cases").stream()
                .map(folder -> DynamicTest.dynamicTest(folder.getFileName().toString(), () -> {
                    ObjectNode written =
                            (ObjectNode) Json.tree(Samples.yaml(Files.readString(folder.resolve("app.yaml"))));
                    String name = Yard.unique("upstream");
                    written.putObject("metadata").put("name", name);
                    Marks.child(written, "spec").put("name", name).remove(List.of("authorization", "authorizedUsers"));
                    yard.put(written.toString());
                    assertThat(why(name)).isEmpty();
                    assertThat(yard.workloads.whyPartlyServed(yard.app(name))).isEmpty();
                    if (Renders.isPool(yard.app(name))) {
                        eventually().until(() -> yard.names("deployments", name), List.of(name)::equals);
                        yard.poolPod(
                                name,
                                "free",
                                "10.6.0." + folder.getFileName().toString().length(),
                                true);
                    }
                    Map<String, String> params = new HashMap<>();
                    Json.parse(Files.readString(folder.resolve("context.json")), JsonNode.class)
                            .at("/context/UserParams")
                            .forEachEntry((param, value) -> params.put(param, value.asString()));
                    SessionKey key = new SessionKey(name, ada, null);

                    yard.workloads.start(yard.launch(key, new Choices(null, null, null, params)));

                    assertThat(yard.instance(key.id()).alive()).isTrue();
                    assertThat(yard.instance(key.id()).routes()).isNotEmpty();
                    yard.stop(key.id());
                    assertThat(yard.admin.persistentVolumes().list().getItems()).isEmpty();
                }));
    }

    private static List<Path> folders(String shared) throws IOException {
        try (Stream<Path> folders = Files.list(SharedData.of(shared))) {
            return folders.sorted().toList();
        }
    }

    private static String why(String app) {
        return yard.workloads
                .whyUnfit(yard.app(app))
                .map(cause -> cause.reason() + ": " + cause.message())
                .orElse("");
    }
}
