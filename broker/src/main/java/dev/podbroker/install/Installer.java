package dev.podbroker.install;

import dev.podbroker.crds.BrokerAppConfig;
import dev.podbroker.crds.BrokerAppUserConfig;
import dev.podbroker.crds.BrokerUser;
import dev.podbroker.kubernetes.ApiErrors;
import dev.podbroker.kubernetes.NodeHelpers;
import dev.podbroker.store.StoreException;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Applies the CRDs and a PriorityClass, and creates the broker's namespace. Safe to repeat. */
public final class Installer {
    private static final List<Class<? extends HasMetadata>> KINDS =
            List.of(BrokerAppConfig.class, BrokerAppUserConfig.class, BrokerUser.class);
    private static final List<String> COLUMN_ORDER = List.of(
            "Display Name", "App", "User", "Groups", "Ready", "Phase", "Reason", "Age", "Image", "URL", "Message");
    private static final int ESTABLISH_SECONDS = 60;

    private final KubernetesClient client;

    public Installer(KubernetesClient client) {
        this.client = client;
    }

    /** Returns once the resources can be used, having reported each step. */
    public void install(String namespace, Consumer<String> report) {
        try {
            for (Class<? extends HasMetadata> kind : KINDS) {
                CustomResourceDefinition definition = definitionOf(kind);
                client.resource(definition)
                        .fieldManager("pod-broker")
                        .forceConflicts()
                        .serverSideApply();
                client.resource(definition)
                        .waitUntilCondition(Installer::established, ESTABLISH_SECONDS, TimeUnit.SECONDS);
                report.accept("Applied the CRD " + definition.getMetadata().getName());
            }
            client.resource(NodeHelpers.priorityClass())
                    .fieldManager("pod-broker")
                    .forceConflicts()
                    .serverSideApply();
            report.accept("Applied the PriorityClass of placeholder and pre-pulling pods");
            if (client.namespaces().withName(namespace).get() == null) {
                client.resource(new NamespaceBuilder()
                                .withNewMetadata()
                                .withName(namespace)
                                .endMetadata()
                                .build())
                        .create();
                report.accept("Created the namespace " + namespace);
            }
        } catch (KubernetesClientException e) {
            throw new StoreException("cannot install on " + client.getMasterUrl() + ": " + ApiErrors.describe(e), e);
        }
    }

    private CustomResourceDefinition definitionOf(Class<? extends HasMetadata> kind) {
        try (InputStream yaml =
                kind.getResourceAsStream("/META-INF/fabric8/" + HasMetadata.getFullResourceName(kind) + "-v1.yml")) {
            CustomResourceDefinition definition =
                    client.getKubernetesSerialization().unmarshal(yaml, CustomResourceDefinition.class);
            // The generator sorts columns by their paths, which puts Age first.
            definition
                    .getSpec()
                    .getVersions()
                    .forEach(version -> version.getAdditionalPrinterColumns()
                            .sort(Comparator.comparing(column -> COLUMN_ORDER.indexOf(column.getName()))));
            return definition;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static boolean established(@Nullable CustomResourceDefinition definition) {
        return definition != null
                && definition.getStatus() != null
                && Stream.ofNullable(definition.getStatus().getConditions())
                        .flatMap(List::stream)
                        .anyMatch(condition ->
                                "Established".equals(condition.getType()) && "True".equals(condition.getStatus()));
    }
}
