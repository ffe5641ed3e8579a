package dev.podbroker.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.testing.LocalBroker;
import dev.podbroker.testing.TestCa;
import dev.podbroker.testing.ToolRun;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Each fault is put into a sound installation, found, and taken out again. */
class DoctorIT {
    private static final String APPS_CRD = "brokerappconfigs.gcp.solutions";
    private static final String BUNDLE_APP =
            "{apiVersion: gcp.solutions/v1, kind: BrokerAppConfig, metadata: {name: old},"
                    + " spec: {bundle: {configMapRef: {name: old}}}}";

    private static Ward ward;
    private static Exam exam;

    @BeforeAll
    static void start() throws Exception {
        ward = new Ward();
        exam = new Exam(ward);
    }

    @AfterAll
    static void stop() {
        ward.close();
    }

    @AfterEach
    void cure() {
        ward.cure();
    }

    @Test
    void aSoundInstallationDrawsNoRemark() {
        exam.expect(Doctor.CHECKS);
    }

    @TestFactory
    Stream<DynamicTest> crds() {
        return exam.faults(
                "crds",
                Map.of(
                        "FAILURE brokerusers.gcp.solutions is missing. -> Run `podbroker install --namespace apps`",
                        () -> ward.delete("CustomResourceDefinition", "brokerusers.gcp.solutions"),
                        "FAILURE " + APPS_CRD + " is of an earlier release, and lacks spec.maxAge.",
                        () -> ward.edit(
                                "CustomResourceDefinition",
                                APPS_CRD,
                                "[{'op': 'remove', 'path': '/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/maxAge'}]")));
    }

    @TestFactory
    Stream<DynamicTest> rights() {
        return exam.faults(
                "rights",
                Map.of(
                        "FAILURE pod-broker-gateway may not list, watch pods across the cluster. -> Run helm upgrade",
                        () -> ward.delete("ClusterRoleBinding", "apps-gateway"),
                        "FAILURE There is no service account pod-broker-controller",
                        () -> ward.delete("ServiceAccount", "pod-broker-controller"),
                        "FAILURE pod-broker-gateway may not list, watch secrets named pod-broker-other.",
                        () -> ward.flags.put("broker.keys-secret", "pod-broker-other"),
                        "FAILURE pod-broker-controller may not create, update brokerappconfigs",
                        () -> ward.edit(
                                "Role",
                                "pod-broker-controller",
                                "[{'op': 'test', 'path': '/rules/2/resources', 'value': ['brokerappconfigs']},"
                                        + " {'op': 'remove', 'path': '/rules/2'}]"),
                        "FAILURE An app has a Selkies bundle, and pod-broker-controller may not … Set selkies.enabled",
                        () -> {
                            ward.add(BUNDLE_APP);
                            exam.expect(List.of("rights"));
                            ward.delete("ClusterRoleBinding", "apps-bundles");
                        },
                        "WARNING pod-broker-gateway faces the internet, and may get, list secrets; create pods",
                        () -> ward.add(
                                "{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: generous},"
                                        + " roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: apps-controller},"
                                        + " subjects: [{kind: ServiceAccount, name: pod-broker-gateway}]}")));
    }

    @TestFactory
    Stream<DynamicTest> tiers() {
        return exam.faults(
                "tiers",
                Map.of(
                        "WARNING web, tier gpu: no node labelled app.broker/tier=gpu is in service. … scales from zero",
                        () -> ward.patch("Node", "node-1", "{metadata: {labels: {app.broker/tier: null}}}"),
                        "WARNING web, tier gpu: no node … is in service",
                        () -> taint("ToBeDeletedByClusterAutoscaler"),
                        "FAILURE web, tier gpu: no node fits. node-1 has the taint reserved",
                        () -> taint("reserved"),
                        "FAILURE web, tier gpu: no node fits. node-1 offers 3920m of cpu … Lower the tier's requests",
                        () -> app("nodeTiers: [{name: gpu, nodeLabel: gpu, resources: {limits: {cpu: 4}}}]"),
                        "FAILURE … offers no example.com/fpga … driver",
                        () -> app(
                                "nodeTiers: [{name: gpu, nodeLabel: gpu, resources: {limits: {example.com/fpga: 1}}}]"),
                        "WARNING web: no node fits. … Unless a pool that fits scales from zero",
                        () -> app("nodeTiers: null"),
                        "WARNING node-1 is labelled app.broker/tier=gpu but not tainted … kubectl taint",
                        () -> ward.patch("Node", "node-1", "{spec: {taints: null}}"),
                        "WARNING The app web cannot be launched: … regexp",
                        () -> app("userParams: [{name: theme, type: string, regexp: '('}]")));
    }

    @TestFactory
    Stream<DynamicTest> storage() {
        return exam.faults(
                "storage",
                Map.of(
                        "FAILURE Homes of web need a default storage class … The cluster has: standard.",
                        () -> ward.patch("StorageClass", "standard", "{metadata: {annotations: null}}"),
                        "FAILURE Homes of web need the storage class 'fast', which does not exist",
                        () -> app("home: {storageClassName: fast}"),
                        "WARNING … made by hand, of which 1 are free",
                        () -> {
                            app("home: {storageClassName: manual}");
                            ward.add(
                                    "{apiVersion: v1, kind: PersistentVolume, metadata: {name: one}, spec: {storageClassName: manual,"
                                            + " capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], hostPath: {path: /volumes/one}}}");
                        },
                        "WARNING … picks a zone before the pod has a node … WaitForFirstConsumer",
                        () -> ward.add(
                                "{apiVersion: v1, kind: Node, metadata: {name: node-2, labels: {topology.kubernetes.io/zone: b}}}")));
    }

    @TestFactory
    Stream<DynamicTest> dns() {
        return exam.faults(
                "dns",
                Map.of(
                        "FAILURE *.sessions.test has no address. -> Add a DNS record for *.sessions.test that leads to 127.0.0.1",
                        ward.records::clear,
                        "FAILURE apps.test has no address",
                        () -> ward.flags.put("broker.url", "https://apps.test"),
                        "WARNING *.sessions.test leads to 127.0.0.2, and the launcher to 127.0.0.1",
                        () -> ward.records.put("*.sessions.test", "127.0.0.2"),
                        "WARNING notes.test has no address",
                        () -> app("domains: [notes.test]")));
    }

    @TestFactory
    Stream<DynamicTest> certificates() {
        return exam.faults(
                "certificates",
                Map.of(
                        "FAILURE A browser would refuse the TLS of *.other.test",
                        () -> {
                            ward.flags.put("broker.session-domain", "other.test");
                            ward.records.put("*.other.test", "127.0.0.1");
                        },
                        "FAILURE The Secret pod-broker-tls does not exist … create secret tls",
                        () -> ward.delete("Secret", "pod-broker-tls"),
                        "FAILURE The Secret pod-broker-tls expired at",
                        () -> certificate(Duration.ofHours(-1)),
                        "WARNING The Secret pod-broker-tls expires at … Renew it",
                        () -> certificate(Duration.ofHours(5)),
                        "FAILURE The Secret pod-broker-tls cannot be served: the key is not that",
                        () -> ward.secret(
                                "pod-broker-tls",
                                Map.of("tls.key", TestCa.issue("other").key())),
                        "FAILURE The caBundle of the webhook apps.app.broker is empty, so apps are applied unchecked",
                        () -> ward.injectBundle(""),
                        "FAILURE The caBundle … does not trust pod-broker-webhook-tls",
                        () -> ward.injectBundle(TestCa.pem(TestCa.issue("other").certificate())),
                        "WARNING http://apps.test is plain HTTP",
                        () -> ward.flags.put("broker.url", "http://apps.test")));
    }

    @TestFactory
    Stream<DynamicTest> theProvider() {
        Front front = ward.front;
        return exam.faults(
                "sign-in",
                Map.of(
                        "FAILURE … calls itself '" + front.url() + "/'. -> Set auth.oidc.issuer to exactly that",
                        () -> front.describeProvider(Map.of("issuer", front.url() + "/")),
                        "FAILURE The provider's token_endpoint is 'ftp://localhost/token'",
                        () -> front.describeProvider(Map.of("token_endpoint", "ftp://localhost/token")),
                        "FAILURE The provider's userinfo_endpoint is 'ftp://localhost/me'",
                        () -> front.describeProvider(Map.of("userinfo_endpoint", "ftp://localhost/me")),
                        "FAILURE … cannot be used: … answers 200, but not with JSON",
                        () -> front.answer("/.well-known/openid-configuration", 200, "<html>"),
                        "FAILURE … publishes no signing key",
                        () -> front.answer("/keys", 200, "{\"keys\": []}"),
                        "FAILURE Gateways need clientSecret of the Secret pod-broker-oidc",
                        () -> ward.delete("Secret", "pod-broker-oidc")));
    }

    @TestFactory
    Stream<DynamicTest> signIn() {
        return exam.faults(
                "sign-in",
                Map.of(
                        "FAILURE IAP has no audience",
                        () -> {
                            ward.flags.put("broker.auth", "iap");
                            ward.front.answer("/api/v1/apps", 302, "To Google");
                        },
                        "FAILURE … lists apps to a caller who has not signed in",
                        () -> ward.front.answer("/api/v1/apps", 200, "{\"items\": []}"),
                        "FAILURE … answers 502 … /readyz",
                        () -> ward.front.answer("/api/v1/apps", 502, "no healthy upstream"),
                        "FAILURE The Secret pod-broker-keys cannot be used: signing-keys must",
                        () -> ward.secret("pod-broker-keys", Map.of("signing-keys", "short")),
                        "WARNING Nobody is an admin",
                        () -> ward.flags.put("broker.admin", "")));
    }

    @TestFactory
    Stream<DynamicTest> settings() {
        return exam.faults(
                "storage",
                Map.of(
                        "WARNING Found no application.yaml … so only the flags count",
                        () -> ward.delete("ConfigMap", "pod-broker-settings"),
                        "FAILURE The broker cannot start with … not well-formed YAML",
                        () -> ward.patch("ConfigMap", "pod-broker-settings", "{data: {application.yaml: 'broker: ['}}"),
                        "FAILURE The broker cannot start with … broker.auth has a value",
                        () -> ward.patch(
                                "ConfigMap",
                                "pod-broker-settings",
                                "{data: {application.yaml: 'broker: {auth: magic}'}}")));
    }

    @Test
    void aRealBrokerTurnsAStrangerAwayAndIsToldFromIap(@TempDir Path folder) throws IOException {
        try (LocalBroker broker = new LocalBroker(folder, "--broker.auth=header")) {
            ward.flags.putAll(Map.of("broker.url", broker.url(), "broker.auth", "header"));
            exam.expect(List.of("sign-in"));

            ward.flags.putAll(
                    Map.of("broker.auth", "iap", "broker.iap.audience", "/projects/1/global/backendServices/2"));
            exam.expect(List.of("sign-in"), "FAILURE … reaches the broker without passing IAP");
        }
    }

    @Test
    void anAuthorityThatJavaDoesNotKnowMustBeNamed() {
        assertThat(ward.examine(ward.api.admin(), List.of(), List.of("certificates")))
                .hasSize(2)
                .allMatch(line -> line.startsWith("FAILURE A browser would refuse") && line.contains("--ca-file"));
    }

    @Test
    void whatTheCallerMayNotReadIsOnlyAWarning() {
        try (KubernetesClient limited = ward.api.clientOf(Ward.NAMESPACE, "pod-broker-controller")) {
            assertThat(ward.examine(limited, Ward.AUTHORITY, List.of("crds", "rights", "storage")))
                    .hasSize(3)
                    .allMatch(line -> line.startsWith("WARNING Could not be checked"));
        }
    }

    @Test
    void theCommandNeedsOnlyKubeconfigAndItsExitCodeTellsAFailureFromAWarning(@TempDir Path folder) throws Exception {
        ward.patch("Node", "node-1", "{spec: {unschedulable: true}}");
        ward.delete("StorageClass", "standard");
        String authority = Files.writeString(folder.resolve("ca.pem"), TestCa.pem(Ward.AUTHORITY.get(0)))
                .toString();

        ToolRun warned = exam.command("--skip=storage,rights", "--broker.routing=path", "--ca-file", authority);
        ToolRun failed = exam.command("--skip=crds,rights,tiers,dns,certificates,sign-in");

        assertThat(warned.output())
                .contains("WARN  tiers", "skip  storage", "ok    sign-in")
                .endsWith("Failures: 0. Warnings: 1.\n");
        assertThat(warned.output().lines()).allMatch(line -> line.matches("|(ok  |skip|WARN|    )  .*|Failures.*"));
        assertThat(warned.exit()).isZero();
        assertThat(failed.output()).contains("FAIL  storage", "-> Run `kubectl annotate storageclass");
        assertThat(failed.exit()).isOne();
    }

    private static void app(String fields) {
        ward.patch("BrokerAppConfig", "web", "{spec: {" + fields + "}}");
    }

    private static void taint(String key) {
        ward.edit(
                "Node",
                "node-1",
                "[{'op': 'add', 'path': '/spec/taints/-', 'value': {'key': '" + key + "', 'effect': 'NoSchedule'}}]");
    }

    private static void certificate(Duration left) {
        TestCa.Issued issued = Ward.lasting(left, "localhost");
        ward.secret("pod-broker-tls", Map.of("tls.crt", issued.chain(), "tls.key", issued.key()));
    }
}
