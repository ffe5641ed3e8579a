package dev.podbroker.kubernetes;

import dev.podbroker.catalog.AppRules;
import dev.podbroker.catalog.Cause;
import dev.podbroker.session.Exposure.State;
import dev.podbroker.settings.RouteSettings;
import dev.podbroker.store.Json;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The Certificate by which cert-manager issues one certificate for all of an app's domains. */
record DomainCertificates(RouteSettings settings) implements DomainObjects {
    /** No app can provide a Secret of this name, and so none can have the key copied to a pod. */
    static String secretOf(String app) {
        return AppRules.PRIVATE_SECRET_PREFIX + "domain-" + app;
    }

    @Override
    public String condition() {
        return "CertificateReady";
    }

    @Override
    public ResourceDefinitionContext kind() {
        return DomainObjects.kind("cert-manager.io", "Certificate");
    }

    @Override
    public boolean enabled() {
        return settings.keepsCertificates();
    }

    @Override
    public Cause unserved() {
        return new Cause(
                "CertManagerMissing",
                "The cluster has no Certificate of cert-manager.io/v1. Run `podbroker install --cert-manager`.");
    }

    @Override
    public Map<String, JsonNode> specs(String app, List<String> domains) {
        String name = secretOf(app);
        ObjectNode spec = Json.object().put("secretName", name);
        spec.set("dnsNames", Json.tree(domains));
        spec.putObject("issuerRef")
                .put("name", settings.issuer().name())
                .put("kind", settings.issuer().kind());
        return Map.of(name, spec);
    }

    @Override
    public State judge(GenericKubernetesResource live) {
        String name = live.getMetadata().getName();
        State ready = DomainObjects.current(Json.tree(live.get("status", "conditions")), "Ready", live)
                .orElse(new State(
                        false,
                        new Cause("WaitingForIssuer", "cert-manager has not taken up the Certificate " + name + ".")));
        String step = settings.keepsListeners() ? "" : ", which whatever ends TLS must name";
        return ready.holds() ? new State(true, new Cause("Issued", "It is in the Secret " + name + step + ".")) : ready;
    }
}
