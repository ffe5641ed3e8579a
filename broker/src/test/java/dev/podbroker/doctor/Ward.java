package dev.podbroker.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podbroker.certs.Pems;
import dev.podbroker.cluster.BareApiServer;
import dev.podbroker.crds.BrokerAppConfig;
import dev.podbroker.identity.Keys;
import dev.podbroker.store.Json;
import dev.podbroker.testing.Samples;
import dev.podbroker.testing.TestCa;
import dev.podbroker.testing.ToolRun;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.ServiceAccount;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingWebhookConfiguration;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.api.model.rbac.ClusterRoleBinding;
import io.fabric8.kubernetes.api.model.rbac.Role;
import io.fabric8.kubernetes.api.model.storage.StorageClass;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.NonDeletingOperation;
import io.fabric8.kubernetes.client.dsl.NonNamespaceOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.security.cert.X509Certificate;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** A sound installation of the chart on a bare API server, and the faults that a test puts into it. */
final class Ward implements AutoCloseable {
    static final String NAMESPACE = "apps";
    static final TestCa.Issued CERTIFICATE = lasting(Duration.ofDays(6), "localhost", "*.sessions.test");
    static final List<X509Certificate> AUTHORITY =
            Pems.certificates(CERTIFICATE.chain()).subList(1, 2);

    private static final String SURROUNDINGS = """
            ---
            apiVersion: storage.k8s.io/v1
            kind: StorageClass
            metadata: {name: standard, annotations: {storageclass.kubernetes.io/is-default-class: "true"}}
            provisioner: example.com/disks
            ---
            apiVersion: gcp.solutions/v1
            kind: BrokerAppConfig
            metadata: {name: web}
            spec:
              defaultRepo: example.com/web
              container: {port: 80}
              home: {size: 1Gi}
              nodeTiers: [{name: gpu, nodeLabel: gpu, resources: {requests: {cpu: 2}, limits: {nvidia.com/gpu: 1}}}]
            ---
            apiVersion: v1
            kind: Node
            metadata: {name: node-1, labels: {app.broker/tier: gpu, topology.kubernetes.io/zone: a}}
            status:
              allocatable: {cpu: 3920m, memory: 8Gi, nvidia.com/gpu: "1"}
              conditions: [{type: Ready, status: "True"}]
            """;

    final BareApiServer api = BareApiServer.start();
    final Front front = new Front(CERTIFICATE);
    final Map<String, String> flags = new HashMap<>();

    /** Stands in for DNS, so that no name is looked up. A key may be a wildcard. */
    final Map<String, String> records = new HashMap<>();

    private final Deque<Runnable> cures = new ArrayDeque<>();

    Ward() throws IOException, InterruptedException {
        api.install(NAMESPACE);
        api.apply(NAMESPACE, SURROUNDINGS + chart());
        patch("Node", "node-1", "{spec: {taints: [{key: app.broker/tier, value: gpu, effect: NoSchedule}]}}");
        secret("pod-broker-keys", Keys.generate());
        secret("pod-broker-oidc", Map.of("clientSecret", "secret"));
        for (String name : List.of("pod-broker-tls", "pod-broker-webhook-tls", "pod-broker-metrics-tls")) {
            secret(name, Map.of("tls.crt", CERTIFICATE.chain(), "tls.key", CERTIFICATE.key()));
        }
        injectBundle(TestCa.pem(AUTHORITY.get(0)));
        cures.clear();
        cure();
    }

    static TestCa.Issued lasting(Duration left, String... names) {
        return TestCa.issue(TestCa.keys("EC"), Instant.now().plus(left), names);
    }

    /** Takes out every fault. */
    void cure() {
        while (!cures.isEmpty()) {
            cures.pop().run();
        }
        flags.clear();
        records.clear();
        records.put("*.sessions.test", "127.0.0.1");
        front.beWell();
    }

    /** What the checks find that is not well, each as its level, finding and remedy. */
    List<String> examine(KubernetesClient client, List<X509Certificate> authorities, List<String> checks) {
        Set<String> skipped = new HashSet<>(Doctor.CHECKS);
        checks.forEach(skipped::remove);
        List<String> found = new ArrayList<>();
        new Doctor(client, new Outside(this::resolve, authorities), Clock.systemUTC())
                .examine(
                        new Doctor.Request(NAMESPACE, flags, skipped, "pod-broker-gateway", "pod-broker-controller"),
                        (check, diagnosis) -> {
                            if (diagnosis.level().compareTo(Diagnosis.Level.WARNING) >= 0) {
                                assertThat(diagnosis.remedy()).isNotBlank();
                                found.add(diagnosis.level() + " " + diagnosis.finding() + " -> " + diagnosis.remedy());
                            }
                        });
        return found;
    }

    void patch(String kind, String name, String merge) {
        Resource<GenericKubernetesResource> object = keep(kind, name);
        object.patch(PatchContext.of(PatchType.JSON_MERGE), Json.text(Samples.yaml(merge)));
    }

    void edit(String kind, String name, String operations) {
        keep(kind, name).patch(PatchContext.of(PatchType.JSON), operations.replace('\'', '"'));
    }

    void delete(String kind, String name) {
        Resource<GenericKubernetesResource> object = keep(kind, name);
        object.delete();
        await().pollDelay(Duration.ZERO).atMost(Duration.ofMinutes(1)).until(() -> object.get() == null);
    }

    void add(String yaml) {
        var object = api.admin().resource("---\n" + yaml).inNamespace(NAMESPACE);
        object.create();
        cures.push(object::delete);
    }

    void secret(String name, Map<String, String> entries) {
        if (find("Secret", name).get() == null) {
            add("{apiVersion: v1, kind: Secret, metadata: {name: " + name + "}}");
        }
        patch("Secret", name, Json.text(Map.of("stringData", entries)));
    }

    void injectBundle(String pem) {
        edit(
                "ValidatingWebhookConfiguration",
                NAMESPACE + "-pod-broker",
                "[{'op': 'add', 'path': '/webhooks/0/clientConfig/caBundle', 'value': '"
                        + Base64.getEncoder().encodeToString(pem.getBytes(UTF_8)) + "'}]");
    }

    @Override
    public void close() {
        front.close();
        api.close();
    }

    private Resource<GenericKubernetesResource> keep(String kind, String name) {
        Resource<GenericKubernetesResource> object = find(kind, name);
        GenericKubernetesResource before = object.get();
        before.getMetadata().setResourceVersion(null);
        before.getMetadata().setUid(null);
        cures.push(() -> objects(kind).resource(before).createOr(NonDeletingOperation::update));
        return object;
    }

    private Resource<GenericKubernetesResource> find(String kind, String name) {
        return objects(kind).withName(name);
    }

    private NonNamespaceOperation<GenericKubernetesResource, ?, Resource<GenericKubernetesResource>> objects(
            String kind) {
        Class<? extends HasMetadata> type = Stream.<Class<? extends HasMetadata>>of(
                        Node.class,
                        Secret.class,
                        ConfigMap.class,
                        ServiceAccount.class,
                        Role.class,
                        StorageClass.class,
                        BrokerAppConfig.class,
                        ValidatingWebhookConfiguration.class,
                        CustomResourceDefinition.class,
                        ClusterRoleBinding.class)
                .filter(each -> each.getSimpleName().equals(kind))
                .findFirst()
                .orElseThrow();
        return api.admin()
                .genericKubernetesResources(ResourceDefinitionContext.fromResourceType(type))
                .inNamespace(NAMESPACE);
    }

    private List<InetAddress> resolve(String name) throws UnknownHostException {
        String address = records.getOrDefault(name, records.get("*" + name.substring(name.indexOf('.'))));
        if (address == null) {
            throw new UnknownHostException(name);
        }
        return List.of(InetAddress.getByName(address));
    }

    /** With every option that adds rights, so that the doctor's list is held against the chart's. */
    private String chart() {
        String values = String.join(
                ",",
                "url=" + front.url(),
                "sessionDomain=sessions.test,admins={ada@example.com},tls.secrets={pod-broker-tls}",
                "auth.mode=oidc,auth.oidc.clientId=broker,auth.oidc.existingSecret=pod-broker-oidc",
                "auth.oidc.issuer=" + front.url(),
                "editor.users={ada@example.com},metrics.tls=true,selkies.enabled=true,serviceCa.sessionNamespaces=true",
                "settings.routes.gateway.name=front,settings.routes.gateway.listener-sets=true",
                "settings.routes.issuer.name=issuer");
        List<String> templates = List.of(
                "settings.yaml",
                "rbac-gateway.yaml",
                "rbac-controller.yaml",
                "rbac-bundles.yaml",
                "deployments.yaml",
                "webhook.yaml");
        String output = ToolRun.chartTemplates(templates, NAMESPACE, values);
        // No controller answers here, and the API server is not to look for one.
        return output.replace("operations: [CREATE, UPDATE]", "operations: [CONNECT]");
    }
}
