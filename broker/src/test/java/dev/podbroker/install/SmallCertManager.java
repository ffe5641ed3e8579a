package dev.podbroker.install;

import static dev.podbroker.testing.Waits.eventually;

import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** A manifest with the shape of cert-manager's, and a stand-in for the pods that would run it. */
final class SmallCertManager implements AutoCloseable {
    static final String CERTIFICATES = "certificates.cert-manager.io";

    /** What the stand-in does. */
    volatile boolean rollsOut = true;

    volatile boolean issues = true;
    final AtomicInteger issued = new AtomicInteger();

    private final InstallRig rig;
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();

    SmallCertManager(InstallRig rig) {
        this.rig = rig;
        var unused = thread.scheduleWithFixedDelay(this::work, 0, 50, TimeUnit.MILLISECONDS);
    }

    /** Its CRDs come last, and an install must put them first. */
    static String manifest(String version) {
        return workload(version) + definition("Certificate", version) + definition("Issuer", version);
    }

    static String workload(String version) {
        return """
                # A comment, and then an empty document.
                ---
                apiVersion: apps/v1
                kind: Deployment
                metadata:
                  name: cert-manager
                  namespace: cert-manager
                  labels: {app.kubernetes.io/name: cert-manager, app.kubernetes.io/version: "vVERSION"}
                spec:
                  selector: {matchLabels: {app: controller}}
                  template:
                    metadata: {labels: {app: controller}}
                    spec:
                      containers:
                        - name: controller
                          image: "quay.io/jetstack/cert-manager-controller:vVERSION"
                          args: [--v=2, "--acme-http01-solver-image=quay.io/jetstack/cert-manager-acmesolver:vVERSION"]
                ---
                {apiVersion: v1, kind: Namespace, metadata: {name: cert-manager}}
                ---
                {apiVersion: v1, kind: ServiceAccount, metadata: {name: cert-manager, namespace: cert-manager}}
                ---
                apiVersion: rbac.authorization.k8s.io/v1
                kind: ClusterRoleBinding
                metadata: {name: cert-manager}
                roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cert-manager-reader}
                subjects: [{kind: ServiceAccount, name: cert-manager, namespace: cert-manager}]
                ---
                apiVersion: rbac.authorization.k8s.io/v1
                kind: ClusterRole
                metadata: {name: cert-manager-reader}
                rules: [{apiGroups: [""], resources: [secrets], verbs: [list]}]
                ---
                apiVersion: admissionregistration.k8s.io/v1
                kind: ValidatingWebhookConfiguration
                metadata: {name: cert-manager-webhook}
                """.replace("VERSION", version);
    }

    static String definition(String kind, String version) {
        String plural = kind.toLowerCase(Locale.ROOT) + "s";
        return """
                ---
                apiVersion: apiextensions.k8s.io/v1
                kind: CustomResourceDefinition
                metadata:
                  name: %s.cert-manager.io
                  labels: {app.kubernetes.io/version: "v%s"}
                spec:
                  group: cert-manager.io
                  scope: Namespaced
                  names: {kind: %s, plural: %s}
                  versions:
                    - name: v1
                      served: true
                      storage: true
                      subresources: {status: {}}
                      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
                """.formatted(plural, version, kind, plural);
    }

    private void work() {
        try {
            if (rollsOut) {
                rig.admin.list(Kind.DEPLOYMENT, Map.of()).forEach(this::rollOut);
            }
            if (issues) {
                rig.admin.list(Kind.CERTIFICATE, Map.of()).forEach(this::issue);
            }
        } catch (KubernetesClientException gone) {
            // CRDs and objects come and go under it, and the next round sees what is left.
        }
    }

    private void rollOut(Item deployment) {
        long generation = deployment.object().getMetadata().getGeneration();
        if (deployment.at("/status/observedGeneration").asLong(0) < generation) {
            setStatus(
                    deployment,
                    Map.of(
                            "observedGeneration",
                            generation,
                            "replicas",
                            1,
                            "updatedReplicas",
                            1,
                            "readyReplicas",
                            1,
                            "availableReplicas",
                            1));
        }
    }

    private void issue(Item certificate) {
        String namespace = certificate.object().getMetadata().getNamespace();
        if (certificate.whyNot("Ready").isPresent()
                && rig.find(
                                Kind.ISSUER,
                                namespace,
                                certificate.at("/spec/issuerRef/name").asString())
                        .isPresent()) {
            Item secret = Item.named(
                    Kind.SECRET, namespace, certificate.at("/spec/secretName").asString());
            rig.admin.apply(secret, Items.Mode.WRITE);
            issued.incrementAndGet();
            setStatus(certificate, Map.of("conditions", List.of(Map.of("type", "Ready", "status", "True"))));
        }
    }

    private void setStatus(Item item, Map<String, Object> status) {
        rig.admin.patchStatus(item, Map.of("status", status), Items.Mode.WRITE);
    }

    @Override
    public void close() {
        thread.shutdown();
        eventually().until(thread::isTerminated);
    }
}
