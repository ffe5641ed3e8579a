package dev.podbroker.kubernetes;

import static dev.podbroker.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.podbroker.settings.BrokerSettings;
import dev.podbroker.store.Json;
import dev.podbroker.testing.Prerequisites;
import dev.podbroker.testing.SharedData;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class DomainRoutesTest extends DomainsFixture {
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
        setStatus(CERTIFICATE, "notes", "{\"conditions\": [" + condition("Ready", "True", "Ready") + "]}");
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
    void aListenerSetServesTheCertificateAndTakesTheRouteUntilItIsTurnedOff() throws IOException {
        loadCrds();
        loadListenerSetCrd();
        app("served", "a.example.com, b.example.com");
        lead(settings("https", "acme", true));

        awaitConditions("served", "CertificateServed False WaitingForGateway");
        JsonNode spec = live(LISTENERS, "served").path("spec");
        assertThat(spec.path("parentRef")).isEqualTo(Json.tree(Map.of("name", "edge", "namespace", "gateways")));
        assertThat(spec.findValuesAsString("hostname")).containsExactly("a.example.com", "b.example.com");
        awaitField(
                CERTIFICATE,
                "served",
                "/spec/secretName",
                spec.at("/listeners/1/tls/certificateRefs/0/name").toString());
        String parent = Json.text(Map.of("kind", LISTENERS, "name", "pod-broker-domain-served"));
        awaitField(ROUTE, "served", "/spec/parentRefs/0/kind", "\"ListenerSet\"");
        awaitField(ROUTE, "served", "/spec/parentRefs/0/name", "\"pod-broker-domain-served\"");

        String accepted = condition("Accepted", "True", "Accepted");
        String verdict = "{\"conditions\": [" + accepted + ", %s]}";
        setStatus(LISTENERS, "served", verdict.formatted(condition("Programmed", "False", "ListenersNotValid")));
        awaitConditions("served", "CertificateServed False ListenersNotValid");
        setStatus(LISTENERS, "served", verdict.formatted(condition("Programmed", "True", "Programmed")));
        setStatus(ROUTE, "served", """
                {"parents": [{"controllerName": "example.com/edge", "parentRef": %s, "conditions": [%s]}]}
                """.formatted(parent, accepted));
        awaitConditions("served", "CertificateServed True Programmed", "DomainsRouted True Accepted");

        lead(settings("https", "acme"));
        awaitField(LISTENERS, "served", "/spec", "");
        awaitField(ROUTE, "served", "/spec/parentRefs/0/kind", "\"Gateway\"");
        eventually()
                .until(
                        () -> conditions("served"),
                        all -> all.stream().noneMatch(one -> one.startsWith("CertificateServed")));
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
}
