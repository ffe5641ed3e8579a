package dev.podbroker.certs;

import static dev.podbroker.testing.Waits.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.TestInstance.Lifecycle.PER_CLASS;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import dev.podbroker.cluster.BareApiServer;
import dev.podbroker.server.BrokerServer;
import dev.podbroker.session.Backend;
import dev.podbroker.settings.BrokerSettings;
import dev.podbroker.testing.Prerequisites;
import dev.podbroker.testing.ToolRun;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * A real API server with the chart's rights, webhook configuration and ConfigMap, and three brokers in this JVM. The
 * leading controller reads its profile from a file. The other follows OpenShift's object, and is the one that the API
 * server calls. The gateway reads the injected ConfigMap.
 */
@TestInstance(PER_CLASS)
abstract class CertsFixture {
    static final String NAMESPACE = "ours";
    static final String CONFIGURATION = NAMESPACE + "-pod-broker";

    final int leaderPort = Prerequisites.freePort();
    final int standbyPort = Prerequisites.freePort();
    final int gatewayPort = Prerequisites.freePort();
    final List<String> logged = new CopyOnWriteArrayList<>();
    BareApiServer api;
    KubernetesClient admin;
    Path profileFile;

    private final Deque<AutoCloseable> running = new ArrayDeque<>();

    @BeforeAll
    void start(@TempDir Path folder) throws IOException {
        String manifests = chart();
        api = BareApiServer.start();
        running.push(api);
        admin = api.admin();
        api.install(NAMESPACE);
        api.loadCrds(Files.writeString(folder.resolve("openshift.yaml"), """
                apiVersion: apiextensions.k8s.io/v1
                kind: CustomResourceDefinition
                metadata: {name: apiservers.config.openshift.io}
                spec:
                  group: config.openshift.io
                  scope: Cluster
                  names: {kind: APIServer, plural: apiservers}
                  versions:
                    - name: v1
                      served: true
                      storage: true
                      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
                """));
        api.apply(NAMESPACE, manifests);
        profileFile = folder.resolve("serving-info.yaml");
        setProfile("{type: Intermediate}");

        // No Secret has the webhook's certificate yet, and the controller becomes ready all the same.
        controller(leaderPort, "--broker.tls.profile.file=" + profileFile);
        // With no node there is no cluster network, but the API server follows an ExternalName.
        for (String name : List.of("pod-broker-webhook", "pod-broker")) {
            put(new ServiceBuilder(service(NAMESPACE, name, name + "-tls"))
                    .withNewSpec()
                    .withType("ExternalName")
                    .withExternalName("localhost")
                    .endSpec()
                    .build());
        }
        eventually().until(() -> !entries("pod-broker-tls").isEmpty());
        controller(standbyPort, "--broker.tls.profile.openshift=true");
        awaitReady(gateway(gatewayPort, "pod-broker-tls-profile"));
        eventually().until(() -> refusal(NAMESPACE), text -> text.contains("is not a duration"));
    }

    @AfterAll
    void stop() throws Exception {
        for (AutoCloseable each : running) {
            each.close();
        }
    }

    /** In both sources, so that it does not matter which controller leads. */
    void setProfile(String profile) throws IOException {
        Files.move(
                Files.writeString(profileFile.resolveSibling("next"), "tlsSecurityProfile: " + profile),
                profileFile,
                StandardCopyOption.ATOMIC_MOVE);
        put("{apiVersion: config.openshift.io/v1, kind: APIServer, metadata: {name: cluster},"
                + " spec: {tlsSecurityProfile: " + profile + "}}");
    }

    void put(String yaml) {
        put(object(yaml));
    }

    /** Without its first line, YAML in braces would be taken for JSON. */
    GenericKubernetesResource object(String yaml) {
        return admin.getKubernetesSerialization().unmarshal("---\n" + yaml, GenericKubernetesResource.class);
    }

    <T extends HasMetadata> T put(T object) {
        return admin.resource(object).forceConflicts().serverSideApply();
    }

    static String app(String namespace, String name, String moreSpec) {
        return "{apiVersion: gcp.solutions/v1, kind: BrokerAppConfig, metadata: {name: " + name + ", namespace: "
                + namespace + "}, spec: {defaultRepo: example.com/app, container: {port: 80}, " + moreSpec + "}}";
    }

    /** What the API server says to a faulty app, or nothing if it would take it. */
    String refusal(String namespace) {
        try {
            admin.resource(object(app(namespace, "faulty", "maxAge: soon")))
                    .dryRun()
                    .create();
            return "";
        } catch (KubernetesClientException e) {
            return e.getMessage();
        }
    }

    static Service service(String namespace, String name, String secret) {
        return new ServiceBuilder()
                .withNewMetadata()
                .withNamespace(namespace)
                .withName(name)
                .addToAnnotations("app.broker/serving-cert-secret-name", secret)
                .endMetadata()
                .withNewSpec()
                .withClusterIP("None")
                .endSpec()
                .build();
    }

    Secret secret(String namespace, String name) {
        return admin.secrets().inNamespace(namespace).withName(name).get();
    }

    /** Empty if the Secret does not exist. */
    Map<String, String> entries(String name) {
        Secret secret = secret(NAMESPACE, name);
        Map<String, String> entries = new TreeMap<>(secret == null ? Map.of() : secret.getData());
        entries.replaceAll((key, value) -> new String(Base64.getDecoder().decode(value), UTF_8));
        return entries;
    }

    void setEntries(String name, Map<String, String> entries) {
        admin.secrets()
                .inNamespace(NAMESPACE)
                .withName(name)
                .edit(secret -> secret.edit().withStringData(entries).build());
    }

    Map<String, String> configMap(String namespace, String name) {
        ConfigMap map = admin.configMaps().inNamespace(namespace).withName(name).get();
        return map == null ? Map.of() : map.getData();
    }

    String bundle() {
        return ServiceCa.read(entries("pod-broker-ca")).bundle();
    }

    private String chart() {
        String manifests = ToolRun.chartTemplates(
                List.of("rbac-controller.yaml", "rbac-gateway.yaml", "tls-profile.yaml", "webhook.yaml"),
                NAMESPACE,
                "tls.profile.openshift=true,tls.secrets={pod-broker-tls},url=https://apps.example.com,"
                        + "webhook.failurePolicy=Fail,webhook.timeoutSeconds=30,serviceCa.sessionNamespaces=true");
        return Stream.of(manifests.split("(?m)^---$", -1))
                .filter(document -> !document.contains("\nkind: Service\n"))
                .collect(Collectors.joining("---"))
                .replace("port: 443", "port: " + standbyPort);
    }

    /** Returns once it listens, ready or not. */
    ConfigurableApplicationContext gateway(int port, String profileMap) {
        return broker(
                "gateway",
                "--broker.port=" + port,
                "--broker.auth=header",
                "--broker.url=https://apps.example.com",
                "--broker.tls.secrets=pod-broker-tls",
                "--broker.tls.profile.config-map=" + profileMap);
    }

    private void controller(int webhookPort, String profile) {
        awaitReady(broker(
                "controller",
                "--broker.port=0",
                "--broker.service-ca.enabled=true",
                "--broker.service-ca.session-namespaces=true",
                "--broker.service-ca.webhooks=" + CONFIGURATION,
                "--broker.webhook.port=" + webhookPort,
                "--broker.webhook.secret=pod-broker-webhook-tls",
                profile));
    }

    private static void awaitReady(ConfigurableApplicationContext broker) {
        broker.getBean(Backend.class).ready().orTimeout(2, TimeUnit.MINUTES).join();
    }

    private ConfigurableApplicationContext broker(String role, String... more) {
        List<String> properties = new ArrayList<>(List.of(more));
        properties.addAll(List.of("--broker.roles=" + role, "--broker.namespace=" + NAMESPACE));
        System.setProperty(
                "kubeconfig", api.kubeconfig(NAMESPACE, "pod-broker-" + role).toString());
        try {
            ConfigurableApplicationContext broker = BrokerServer.start(BrokerSettings.Mode.KUBERNETES, properties);
            running.push(broker);
            captureLog(); // Each start sets the log up afresh.
            return broker;
        } finally {
            System.clearProperty("kubeconfig");
        }
    }

    private void captureLog() {
        var logger = (ch.qos.logback.classic.Logger) LoggerFactory.getLogger("dev.podbroker");
        AppenderBase<ILoggingEvent> appender = new AppenderBase<>() {
            @Override
            protected void append(ILoggingEvent event) {
                logged.add(event.getFormattedMessage());
            }
        };
        appender.start();
        logger.addAppender(appender);
        running.push(() -> logger.detachAppender(appender));
    }
}
