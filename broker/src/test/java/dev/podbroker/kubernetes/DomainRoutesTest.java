package dev.podbroker.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.podbroker.catalog.Catalog;
import dev.podbroker.cluster.BareApiServer;
import dev.podbroker.controller.Controller;
import dev.podbroker.identity.UserRecords;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.settings.Addresses;
import dev.podbroker.settings.BrokerSettings;
import dev.podbroker.settings.Limits;
import dev.podbroker.settings.NodeSettings;
import dev.podbroker.settings.RouteSettings;
import dev.podbroker.store.Json;
import dev.podbroker.store.Subscription;
import dev.podbroker.testing.Prerequisites;
import dev.podbroker.testing.SharedData;
import dev.podbroker.testing.ToolRun;
import dev.podbroker.work.WorkQueue;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.authorization.v1.SubjectAccessReview;
import io.fabric8.kubernetes.api.model.authorization.v1.SubjectAccessReviewBuilder;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import tools.jackson.databind.JsonNode;

/** The real controller, with the chart's rights, on an API server where the tests play the Gateway and cert-manager. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class DomainRoutesTest {
    private static final String NAMESPACE = "brokers";
    private static final String ROUTE = "HTTPRoute";
    private static final String CERTIFICATE = "Certificate";

    private BareApiServer api;
    private Subscription controller = () -> {};

    @BeforeAll
    void start() {
        api = BareApiServer.start();
        api.install(NAMESPACE);
        grant(true);
    }

    @AfterEach
    void stopController() {
        controller.close();
        controller = () -> {};
    }

    @AfterAll
    void stop() {
        if (api != null) {
            api.close();
        }
    }

    @Test
    void theStatusFollowsFromAbsentCrdsToARouteAndACertificateThatWork() {
        api.kubectl(
                "",
                "delete",
                "--ignore-not-found",
                "crd",
                "httproutes.gateway.networking.k8s.io",
                "certificates.cert-manager.io");
        app("notes", "notes.example.com, apps.example.com");
        lead(settings("https", "acme"));
        awaitConditions("notes", "DomainsRouted False GatewayApiMissing", "CertificateReady False CertManagerMissing");

        loadCrds();
        awaitConditions("notes", "DomainsRouted False WaitingForGateway", "CertificateReady False WaitingForIssuer");
        assertThat(live(ROUTE, "notes").path("spec")).isEqualTo(Json.parse("""
                {"parentRefs": [{"group": "gateway.networking.k8s.io", "kind": "Gateway",
                                 "name": "edge", "namespace": "gateways", "sectionName": "https"}],
                 "hostnames": ["notes.example.com"],
                 "rules": [{"matches": [{"path": {"type": "PathPrefix", "value": "/"}}], "timeouts": {"request": "0s"},
                            "backendRefs": [{"group": "", "kind": "Service", "name": "front", "port": 8443, "weight": 1}]}]}
                """, JsonNode.class));
        assertThat(live(CERTIFICATE, "notes").path("spec")).isEqualTo(Json.parse("""
                {"secretName": "pod-broker-domain-notes", "dnsNames": ["notes.example.com"],
                 "issuerRef": {"name": "acme", "kind": "ClusterIssuer"}}
                """, JsonNode.class));

        gatewaySays("False", "NotAllowedByListeners");
        setStatus(CERTIFICATE, "{\"conditions\": [" + condition("Ready", "True", "Ready") + "]}");
        awaitConditions("notes", "DomainsRouted False NotAllowedByListeners", "CertificateReady True Issued");
        gatewaySays("True", "Accepted");
        awaitConditions("notes", "DomainsRouted True Accepted");

        app("notes", "other.example.com");
        awaitConditions("notes", "DomainsRouted False WaitingForGateway", "CertificateReady False WaitingForIssuer");
    }

    @Test
    void objectsFollowTheDomainsAreMendedAndGoWhenUnwanted() {
        loadCrds();
        app(
                "many",
                IntStream.range(0, 17).mapToObj(i -> "n" + i + ".example.com").collect(Collectors.joining(",")));
        app("short-lived", "brief.example.com");
        lead(settings("https", "acme"));
        awaitField(ROUTE, "many.2", "/spec/hostnames", "[\"n16.example.com\"]");
        awaitField(CERTIFICATE, "short-lived", "/metadata/ownerReferences/0/name", "\"short-lived\"");

        app("many", "one.example.com");
        api.kubectl("", "delete", "bac", "short-lived", "-n", NAMESPACE);
        awaitField(CERTIFICATE, "many", "/spec/dnsNames", "[\"one.example.com\"]");
        awaitField(ROUTE, "many.2", "/spec", "");
        awaitField(ROUTE, "short-lived", "/spec", "");
        awaitField(CERTIFICATE, "short-lived", "/spec", "");

        resource(ROUTE, "many")
                .patch(PatchContext.of(PatchType.JSON_MERGE), "{\"spec\": {\"hostnames\": [\"x.example.com\"]}}");
        awaitField(ROUTE, "many", "/spec/hostnames", "[\"one.example.com\"]");

        lead(settings("", ""));
        awaitField(ROUTE, "many", "/spec/parentRefs/0/sectionName", "");
        awaitField(CERTIFICATE, "many", "/spec", "");
        eventually()
                .until(
                        () -> conditions("many"),
                        all -> all.stream().noneMatch(one -> one.startsWith("CertificateReady")));

        app("many", "");
        awaitField(ROUTE, "many", "/spec", "");
    }

    @Test
    void aStrangersRouteOrARefusalAffectsOnlyItsOwnApp() {
        loadCrds();
        api.apply(NAMESPACE, """
                apiVersion: gateway.networking.k8s.io/v1
                kind: HTTPRoute
                metadata: {name: pod-broker-domain-blocked}
                spec: {hostnames: [theirs.example.com]}
                """);
        grant(false);
        try {
            app("blocked", "blocked.example.com");
            app("free", "free.example.com");
            lead(settings("", "acme"));

            awaitConditions("blocked", "DomainsRouted False NameTaken", "CertificateReady False RefusedByCluster");
            awaitField(ROUTE, "free", "/spec/hostnames", "[\"free.example.com\"]");
            assertThat(live(ROUTE, "blocked").at("/spec/hostnames")).hasToString("[\"theirs.example.com\"]");
        } finally {
            grant(true);
        }
    }

    @Test
    void theListenerInTheDocsIsValid() throws IOException {
        api.loadCrds(SharedData.of("crds/gateway-api/gateway.networking.k8s.io_gateways.yaml"));
        api.loadCrds(SharedData.of("crds/gateway-api/gateway.networking.k8s.io_referencegrants.yaml"));
        Matcher block = Pattern.compile("(?s)```yaml\n(apiVersion: gateway.*?)```")
                .matcher(Files.readString(Prerequisites.checkout().resolve("docs/sharing.md")));
        assertThat(block.find()).isTrue();
        api.namespace("gateways");
        api.namespace(BrokerSettings.DEFAULT_NAMESPACE);

        assertThat(api.kubectl(block.group(1), "apply", "--server-side", "--dry-run=server", "-f", "-"))
                .contains("gateway.gateway", "referencegrant.gateway");
    }

    private void grant(boolean certificates) {
        String values = "url=https://apps.example.com,exposure.type=gateway,exposure.gateway.className=any"
                + (certificates ? ",exposure.gateway.issuer.name=acme" : "");
        api.apply(NAMESPACE, ToolRun.chartTemplate("rbac-controller.yaml", NAMESPACE, values));
        SubjectAccessReview question = new SubjectAccessReviewBuilder()
                .withNewSpec()
                .withUser("system:serviceaccount:" + NAMESPACE + ":pod-broker-controller")
                .withNewResourceAttributes()
                .withNamespace(NAMESPACE)
                .withVerb("create")
                .withGroup("cert-manager.io")
                .withResource("certificates")
                .endResourceAttributes()
                .endSpec()
                .build();
        eventually()
                .until(() -> api.admin()
                                .authorization()
                                .v1()
                                .subjectAccessReview()
                                .create(question)
                                .getStatus()
                                .getAllowed()
                        == certificates);
    }

    private void lead(RouteSettings routes) {
        controller.close();
        KubernetesBackend backend = new KubernetesBackend(
                        api.clientOf(NAMESPACE, "pod-broker-controller"),
                        new SessionObjects(NAMESPACE, BrokerSettings.Pods.DEFAULTS),
                        new NodeSettings(NodeSettings.PrePull.NONE, "unused"),
                        true,
                        Clock.systemUTC())
                .exposing(routes, Duration.ofMillis(200));
        controller = backend::close;
        Catalog catalog = new Catalog(backend.store());
        SessionIndex index = new SessionIndex(backend.store());
        UserRecords users = new UserRecords(backend.store());
        backend.start();
        eventually().until(backend.ready()::isDone);
        Controller term = new Controller(
                backend,
                catalog,
                index,
                users,
                new Addresses(URI.create("https://apps.example.com"), null),
                Limits.DEFAULTS,
                Clock.systemUTC(),
                (name, workers, task) ->
                        new WorkQueue(name, workers, key -> task.apply(key).map(due -> due.dividedBy(10))));
        controller = () -> {
            term.close();
            backend.close();
        };
    }

    private static RouteSettings settings(String section, String issuer) {
        return new RouteSettings(
                new RouteSettings.Gateway("edge", "gateways", section),
                "front",
                8443,
                "0s",
                new RouteSettings.Issuer(issuer, "ClusterIssuer"));
    }

    private void loadCrds() {
        if (api.admin().raw("/apis/cert-manager.io/v1/certificates") == null) {
            api.loadCrds(SharedData.of("crds/gateway-api/gateway.networking.k8s.io_httproutes.yaml"));
            api.loadCrds(SharedData.of("crds/cert-manager/cert-manager.io_certificates.yaml"));
        }
    }

    private void app(String name, String domains) {
        api.apply(NAMESPACE, """
                apiVersion: gcp.solutions/v1
                kind: BrokerAppConfig
                metadata: {name: %s}
                spec: {defaultRepo: images.invalid/app, container: {port: 80}, domains: [%s]}
                """.formatted(name, domains));
    }

    private void gatewaySays(String status, String reason) {
        setStatus(
                ROUTE, """
                {"parents": [
                  {"controllerName": "example.com/former", "parentRef": {"name": "former"}, "conditions": [%s]},
                  {"controllerName": "example.com/edge", "conditions": [%s],
                   "parentRef": {"name": "edge", "namespace": "gateways", "sectionName": "https"}}]}
                """.formatted(condition("Accepted", "True", "Accepted"), condition("Accepted", status, reason)));
    }

    private static String condition(String type, String status, String reason) {
        return Json.text(Map.of(
                "type",
                type,
                "status",
                status,
                "reason",
                reason,
                "message",
                "So it is.",
                "observedGeneration",
                1,
                "lastTransitionTime",
                "2026-01-01T00:00:00Z"));
    }

    private void setStatus(String kind, String status) {
        resource(kind, "notes")
                .subresource("status")
                .patch(PatchContext.of(PatchType.JSON_MERGE), "{\"status\": " + status + "}");
    }

    private void awaitField(String kind, String app, String pointer, String json) {
        eventually()
                .untilAsserted(
                        () -> assertThat(live(kind, app).at(pointer).toString()).isEqualTo(json));
    }

    private void awaitConditions(String app, String... expected) {
        eventually()
                .untilAsserted(() ->
                        assertThat(conditions(app)).contains("Ready True Ready").contains(expected));
    }

    private List<String> conditions(String app) {
        String text = api.admin().raw("/apis/gcp.solutions/v1/namespaces/" + NAMESPACE + "/brokerappconfigs/" + app);
        return Json.parse(text, JsonNode.class)
                .at("/status/conditions")
                .valueStream()
                .map(one -> Stream.of("type", "status", "reason")
                        .map(field -> one.path(field).asString())
                        .collect(Collectors.joining(" ")))
                .toList();
    }

    private JsonNode live(String kind, String app) {
        return Json.tree(resource(kind, app).get());
    }

    private Resource<GenericKubernetesResource> resource(String kind, String app) {
        String group = kind.equals(ROUTE) ? "gateway.networking.k8s.io" : "cert-manager.io";
        return api.admin()
                .genericKubernetesResources(DomainObjects.kind(group, kind))
                .inNamespace(NAMESPACE)
                .withName("pod-broker-domain-" + app);
    }

    private static ConditionFactory eventually() {
        return await().atMost(Duration.ofMinutes(2)).pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(50));
    }
}
