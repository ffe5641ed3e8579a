package dev.podbroker.kubernetes;

import static dev.podbroker.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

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
import dev.podbroker.testing.Samples;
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
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The real controller, with the chart's rights, on an API server where the tests play the Gateway and cert-manager. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class DomainsFixture {
    static final String NAMESPACE = "brokers";
    static final String ROUTE = "HTTPRoute";
    static final String CERTIFICATE = "Certificate";
    static final String LISTENERS = "ListenerSet";

    @TempDir
    static Path folder;

    BareApiServer api;
    Subscription controller = () -> {};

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

    void grant(boolean certificates) {
        String values = "url=http://apps.example.com,exposure.type=gateway,exposure.gateway.className=any"
                + (certificates ? ",exposure.gateway.issuer.name=acme,exposure.gateway.listenerSets=true" : "");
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

    void lead(RouteSettings routes) {
        lead(routes, NodeSettings.PrePull.NONE);
    }

    void lead(RouteSettings routes, NodeSettings.PrePull prePull) {
        controller.close();
        KubernetesBackend backend = new KubernetesBackend(
                        api.clientOf(NAMESPACE, "pod-broker-controller"),
                        new SessionObjects(NAMESPACE, BrokerSettings.Pods.DEFAULTS),
                        new NodeSettings(prePull, "images.invalid/helper"),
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
                List.of(),
                Clock.systemUTC(),
                (name, workers, task) ->
                        new WorkQueue(name, workers, key -> task.apply(key).map(due -> due.dividedBy(10))));
        controller = () -> {
            term.close();
            backend.close();
        };
    }

    static RouteSettings settings(String section, String issuer) {
        return settings(section, issuer, false);
    }

    static RouteSettings settings(String section, String issuer, boolean listenerSets) {
        return new RouteSettings(
                new RouteSettings.Gateway("edge", "gateways", section, listenerSets),
                "front",
                8443,
                "0s",
                new RouteSettings.Issuer(issuer, "ClusterIssuer"));
    }

    void loadCrds() {
        if (api.admin().raw("/apis/cert-manager.io/v1/certificates") == null) {
            api.loadCrds(SharedData.of("crds/gateway-api/gateway.networking.k8s.io_httproutes.yaml"));
            api.loadCrds(SharedData.of("crds/cert-manager/cert-manager.io_certificates.yaml"));
        }
    }

    /** A stand-in, whose listeners have the schema and the rules of a Gateway's. */
    void loadListenerSetCrd() throws IOException {
        JsonNode gateways = Json.tree(Samples.yaml(
                Files.readString(SharedData.of("crds/gateway-api/gateway.networking.k8s.io_gateways.yaml"))));
        JsonNode listeners =
                gateways.at("/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/listeners");
        api.loadCrds(Files.writeString(folder.resolve("listenersets.json"), """
                {"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
                 "metadata": {"name": "listenersets.gateway.networking.k8s.io",
                              "annotations": {"api-approved.kubernetes.io": "unapproved, for a test"}},
                 "spec": {"group": "gateway.networking.k8s.io", "scope": "Namespaced",
                          "names": {"kind": "ListenerSet", "plural": "listenersets"},
                          "versions": [{"name": "v1", "served": true, "storage": true, "subresources": {"status": {}},
                            "schema": {"openAPIV3Schema": {"type": "object", "properties": {
                              "spec": {"type": "object", "properties": {"listeners": %1$s, "parentRef": %2$s}},
                              "status": %2$s}}}}]}}
                """.formatted(
                        listeners, "{\"type\": \"object\", \"x-kubernetes-preserve-unknown-fields\": true}")));
    }

    void app(String name, String domains) {
        api.apply(NAMESPACE, """
                apiVersion: gcp.solutions/v1
                kind: BrokerAppConfig
                metadata: {name: %s}
                spec: {defaultRepo: images.invalid/app, container: {port: 80}, domains: [%s]}
                """.formatted(name, domains));
    }

    void gatewaySays(String status, String reason) {
        setStatus(ROUTE, "notes", """
                {"parents": [
                  {"controllerName": "example.com/former", "parentRef": {"name": "former"}, "conditions": [%s]},
                  {"controllerName": "example.com/edge", "conditions": [%s],
                   "parentRef": {"name": "edge", "namespace": "gateways", "sectionName": "https"}}]}
                """.formatted(
                        condition("Accepted", "True", "Accepted"), condition("Accepted", status, reason)));
    }

    static String condition(String type, String status, String reason) {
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

    void setStatus(String kind, String app, String status) {
        resource(kind, app)
                .subresource("status")
                .patch(PatchContext.of(PatchType.JSON_MERGE), "{\"status\": " + status + "}");
    }

    void awaitField(String kind, String app, String pointer, String json) {
        eventually()
                .untilAsserted(
                        () -> assertThat(live(kind, app).at(pointer).toString()).isEqualTo(json));
    }

    void awaitConditions(String app, String... expected) {
        eventually()
                .untilAsserted(() ->
                        assertThat(conditions(app)).contains("Ready True Ready").contains(expected));
    }

    List<String> conditions(String app) {
        String text = api.admin().raw("/apis/gcp.solutions/v1/namespaces/" + NAMESPACE + "/brokerappconfigs/" + app);
        return Json.parse(text, JsonNode.class)
                .at("/status/conditions")
                .valueStream()
                .map(one -> Stream.of("type", "status", "reason")
                        .map(field -> one.path(field).asString())
                        .collect(Collectors.joining(" ")))
                .toList();
    }

    JsonNode live(String kind, String app) {
        return Json.tree(resource(kind, app).get());
    }

    Resource<GenericKubernetesResource> resource(String kind, String app) {
        String group = kind.equals(CERTIFICATE) ? "cert-manager.io" : "gateway.networking.k8s.io";
        return api.admin()
                .genericKubernetesResources(DomainObjects.kind(group, kind))
                .inNamespace(NAMESPACE)
                .withName("pod-broker-domain-" + app);
    }
}
