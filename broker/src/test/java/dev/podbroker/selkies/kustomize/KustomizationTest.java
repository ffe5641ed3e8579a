package dev.podbroker.selkies.kustomize;

import static dev.podbroker.selkies.kustomize.Builds.object;
import static dev.podbroker.selkies.kustomize.Builds.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class KustomizationTest {
    private static final String RBAC = "rbac.authorization.k8s.io/v1 ";

    /** One of each kind that can be referred to, all named x. */
    private static final List<String> NAMED = Stream.of(
                    "v1 ConfigMap",
                    "v1 Secret",
                    "v1 Service",
                    "v1 ServiceAccount",
                    "v1 PersistentVolume",
                    "v1 PersistentVolumeClaim",
                    "storage.k8s.io/v1 StorageClass",
                    RBAC + "Role",
                    "apps/v1 Deployment",
                    "apps/v1 StatefulSet")
            .map(type -> object(type, "x", ""))
            .toList();

    @ParameterizedTest
    @CsvSource(textBlock = """
            v1 ConfigMap,                                     p-x, ns
            v1 Namespace,                                     p-x, ''
            rbac.authorization.k8s.io/v1 ClusterRole,         p-x, ''
            apiextensions.k8s.io/v1 CustomResourceDefinition, x,   ''
            apiregistration.k8s.io/v1 APIService,             x,   ''
            a.test/v1 StorageClass,                           p-x, ns
            """)
    void namesAndNamespacesFollowTheKind(String type, String name, String namespace) {
        JsonNode metadata = Builds.of(object(type, "x", "")).at("/metadata");
        assertThat(metadata.path("name").asString()).isEqualTo(name);
        assertThat(metadata.path("namespace").asString("")).isEqualTo(namespace);
    }

    /** L stands for the labels, and M for metadata with labels and annotations. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            v1 Service          | {selector: {l: old, k: k}} | {selector: {l: v, k: k}}
            a.test/v1 Service   | {}                         | {}
            apps/v1 DaemonSet   | {template: {metadata: }}   | {selector: {matchLabels: L}, template: M}
            apps/v1 StatefulSet | {volumeClaimTemplates: [{}]} | {selector: {matchLabels: L}, template: M, volumeClaimTemplates: [{metadata: {labels: L}}]}
            batch/v1 Job        | {}                         | {template: M}
            batch/v1 Job        | {selector: {matchLabels: {}}} | {selector: {matchLabels: L}, template: M}
            batch/v1 CronJob    | {}                         | {jobTemplate: {metadata: {labels: L, annotations: {a: w}}, spec: {template: M}}}
            policy/v1 PodDisruptionBudget | {selector: {}}   | {selector: {}}
            networking.k8s.io/v1 NetworkPolicy | {podSelector: {}, egress: [{to: [{podSelector: {matchLabels: {}}, namespaceSelector: {matchLabels: {}}}]}]} | {podSelector: {}, egress: [{to: [{podSelector: {matchLabels: L}, namespaceSelector: {matchLabels: {}}}]}]}
            """)
    void labelsAndAnnotationsReachSelectorsAndTemplates(String type, String before, String after) {
        String expected = after.replaceAll("\\bM\\b", "{metadata: {labels: L, annotations: {a: w}}}")
                .replaceAll("\\bL\\b", "{l: v}");
        assertThat(Builds.of(object(type, "x", "spec: " + before)).at("/spec")).isEqualTo(yaml(expected));
    }

    @ParameterizedTest
    @CsvSource({"Deployment, '{l: v}'", "DaemonSet, {}"})
    void labelsJoinTheAffinityOfSomeKinds(String kind, String labels) {
        String term =
                "{podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{podAffinityTerm: {labelSelector: {matchLabels: %s}}}]}}";
        Builds build = Builds.of(
                object("apps/v1 " + kind, "x", "spec: {template: {spec: {affinity: " + term.formatted("{}") + "}}}"));
        assertThat(build.at("/spec/template/spec/affinity")).isEqualTo(yaml(term.formatted(labels)));
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            old,             new, 2,  '',       new:2
            old:1,           new, '', '',       new:1
            old:1,           '',  2,  '',       old:2
            old@sha256:a,    new, 2,  '',       new:2
            old:1@sha256:a,  new, '', '',       new:1@sha256:a
            old:1,           new, 2,  sha256:b, new@sha256:b
            older:1,         new, 2,  '',       older:1
            old/sub:1,       new, 2,  '',       old/sub:1
            old:5000/app,    new, 2,  '',       old:5000/app
            """)
    void imagesChangeInAnyListOfContainers(String image, String repo, String tag, String digest, String after) {
        Builds build = Builds.of(
                        object("a.test/v1 Widget", "w", "spec: [{initContainers: [{image: '" + image + "'}]}]"))
                .image(new ImageChange("old", repo, tag, digest));
        assertThat(build.at("/spec/0/initContainers/0/image").asString()).isEqualTo(after);
    }

    @Test
    void eachImageChangeSeesTheLastOnesResult() {
        Builds build = Builds.of(object("v1 Pod", "x", "spec: {containers: [{image: a}]}"))
                .image(new ImageChange("a", "b", "1", ""))
                .image(new ImageChange("b", "c", "", ""));
        assertThat(build.at("/spec/containers/0/image").asString()).isEqualTo("c:1");
    }

    /** Each X and each x names an object of the build, and only the X is to be renamed. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            v1 Pod | spec | {serviceAccountName: X, serviceAccount: x, imagePullSecrets: [{name: X}, {name: other}]}
            v1 Pod | spec | {initContainers: [{env: [{value: x, valueFrom: {configMapKeyRef: {name: X}, secretKeyRef: {name: X}}}], envFrom: [{configMapRef: {name: X}}, {secretRef: {name: X}}]}]}
            v1 Pod | spec | {volumes: [{name: x, configMap: {name: X}, secret: {secretName: X}, persistentVolumeClaim: {claimName: X}, cephfs: {secretRef: {name: x}}, projected: {sources: [{secret: {name: X}}, {configMap: {name: X}}]}}]}
            a.test/v1 Pod | spec | {serviceAccountName: x}
            v1 PersistentVolumeClaim | spec | {volumeName: X, storageClassName: X}
            v1 ServiceAccount | imagePullSecrets | [{name: X}]
            rbac.authorization.k8s.io/v1 Role | rules | [{resourceNames: [X, other]}]
            rbac.authorization.k8s.io/v1 RoleBinding | roleRef | {kind: Role, name: X}
            rbac.authorization.k8s.io/v1 RoleBinding | roleRef | {kind: ClusterRole, name: x}
            autoscaling/v1 HorizontalPodAutoscaler | spec | {scaleTargetRef: {kind: Deployment, name: X}}
            autoscaling/v1 HorizontalPodAutoscaler | spec | {scaleTargetRef: {kind: StatefulSet, name: x}}
            extensions/v1beta1 Ingress | spec | {backend: {serviceName: X}, tls: [{secretName: X}], rules: [{http: {paths: [{backend: {serviceName: X}}]}}]}
            """)
    void onlyTheListedFieldsAreRenamed(String type, String field, String value) {
        String first = object(type, "first", field + ": " + value.replaceAll("\\bX\\b", "x"));
        assertThat(Builds.of(Stream.concat(Stream.of(first), NAMED.stream()).toArray(String[]::new))
                        .at("/" + field))
                .isEqualTo(yaml(value.replaceAll("\\bX\\b", "p-x")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            kind: ServiceAccount, name: x                     | kind: ServiceAccount, name: p-x, namespace: ns
            kind: ServiceAccount, name: x, namespace: default | kind: ServiceAccount, name: p-x, namespace: ns
            kind: ServiceAccount, name: x, namespace: ns      | kind: ServiceAccount, name: x, namespace: ns
            kind: ServiceAccount, name: default, namespace: o | kind: ServiceAccount, name: default, namespace: ns
            kind: User, name: x                               | kind: User, name: x
            """)
    void aSubjectFollowsItsAccount(String before, String after) {
        Builds build = Builds.of(
                object(RBAC + "ClusterRoleBinding", "b", "subjects: [{" + before + "}]"),
                object("v1 ServiceAccount", "x", ""));
        assertThat(build.at("/subjects/0")).isEqualTo(yaml("{" + after + "}"));
    }

    @Test
    void emptyDocumentsAddNothingAndAListAddsItsItems() {
        assertThat(Builds.of("# nothing", "", "{apiVersion: v1, kind: List, items: [" + String.join(",", NAMED) + "]}")
                        .all())
                .hasSameSizeAs(NAMED);
    }

    @Test
    void anObjectMayBeGivenOnlyOnce() {
        assertThatThrownBy(() -> Builds.of(NAMED.get(0), NAMED.get(0)).all())
                .hasMessage("resource:1: v1 ConfigMap named x is also given by resource:3");
    }

    @Test
    void aBuildHoldsALimitedNumberOfObjects() {
        String[] many = IntStream.range(0, 201)
                .mapToObj(i -> object("v1 Secret", "s" + i, ""))
                .toArray(String[]::new);
        assertThatThrownBy(() -> Builds.of(many).all()).hasMessageContaining("more than 200 objects");
    }
}
