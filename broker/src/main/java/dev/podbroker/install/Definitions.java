package dev.podbroker.install;

import dev.podbroker.crds.BrokerAppConfig;
import dev.podbroker.crds.BrokerAppUserConfig;
import dev.podbroker.crds.BrokerUser;
import dev.podbroker.kubernetes.NodeHelpers;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.api.model.scheduling.v1.PriorityClass;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The broker's CRDs, marked with their release. */
public final class Definitions {
    private static final List<Class<? extends HasMetadata>> KINDS =
            List.of(BrokerAppConfig.class, BrokerAppUserConfig.class, BrokerUser.class);
    private static final List<String> COLUMN_ORDER = List.of(
            "Display Name", "App", "User", "Groups", "Ready", "Phase", "Reason", "Age", "Image", "URL", "Message");
    private static final String HEADING =
            "# Written by infra/generate from the types in pod-broker-crds. Do not edit.\n";
    private static final KubernetesSerialization YAML = new KubernetesSerialization();

    private Definitions() {}

    /** Writes each, and the PriorityClass that goes with them, as a file of plain YAML. Returns their paths. */
    public static List<Path> writeTo(Path folder) {
        List<Path> written = new ArrayList<>();
        try {
            Files.createDirectories(folder);
            for (CustomResourceDefinition definition : of(Release.CURRENT.version())) {
                Path file = folder.resolve(definition.getMetadata().getName() + ".yaml");
                written.add(Files.writeString(file, HEADING + YAML.asYaml(definition)));
            }
            PriorityClass priority = NodeHelpers.priorityClass();
            written.add(Files.writeString(
                    folder.resolve(priority.getMetadata().getName() + ".priorityclass.yaml"),
                    "# Written by infra/generate. Do not edit.\n" + YAML.asYaml(priority)));
        } catch (IOException e) {
            throw new InstallException("cannot write the CRDs to " + folder + ": " + e, e);
        }
        return written;
    }

    public static List<CustomResourceDefinition> current() {
        return of(Release.CURRENT.version());
    }

    static List<CustomResourceDefinition> of(Version release) {
        return KINDS.stream().map(kind -> read(kind, release)).toList();
    }

    private static CustomResourceDefinition read(Class<? extends HasMetadata> kind, Version release) {
        try (InputStream yaml =
                kind.getResourceAsStream("/META-INF/fabric8/" + HasMetadata.getFullResourceName(kind) + "-v1.yml")) {
            CustomResourceDefinition definition = YAML.unmarshal(yaml, CustomResourceDefinition.class);
            definition.getMetadata().getAnnotations().put(Marks.VERSION, release.toString());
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
}
