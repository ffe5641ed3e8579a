package dev.podbroker.doctor;

import dev.podbroker.install.Definitions;
import dev.podbroker.kubernetes.NodeHelpers;
import dev.podbroker.store.Json;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinitionVersion;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Whether the cluster serves this release's resources, with every field. It would silently drop any other. */
record CrdCheck(Installation installation) implements Check {
    private static final int MOST_NAMED = 5;

    @Override
    public void run(Consumer<Diagnosis> report) {
        String install = "Run `podbroker install --namespace " + installation.namespace() + "`, or helm upgrade.";
        for (CustomResourceDefinition wanted : Definitions.current()) {
            String name = wanted.getMetadata().getName();
            CustomResourceDefinition live =
                    installation.client().resource(wanted).get();
            if (live != null && live.getMetadata().getDeletionTimestamp() != null) {
                report.accept(Diagnosis.failure(
                        name + " is being deleted, with all its objects.",
                        "Once it has gone, install again and restore the backup. Homes are kept."));
            } else {
                report.accept(faultOf(wanted, live)
                        .map(fault -> Diagnosis.failure(name + " " + fault, install))
                        .orElse(Diagnosis.ok(name + " is served, with every field of this release.")));
            }
        }
        var priority = NodeHelpers.priorityClass();
        if (installation.client().resource(priority).get() == null) {
            report.accept(Diagnosis.warning(
                    "The PriorityClass " + priority.getMetadata().getName()
                            + " is missing, so no image is pulled ahead.",
                    install));
        }
    }

    private static Optional<String> faultOf(CustomResourceDefinition wanted, @Nullable CustomResourceDefinition live) {
        if (live == null) {
            return Optional.of("is missing.");
        }
        CustomResourceDefinitionVersion ours = wanted.getSpec().getVersions().get(0);
        CustomResourceDefinitionVersion theirs = live.getSpec().getVersions().stream()
                .filter(version -> version.getName().equals(ours.getName()) && version.getServed())
                .findFirst()
                .orElse(null);
        boolean established = live.getStatus().getConditions().stream()
                .anyMatch(condition -> condition.getType().equals("Established")
                        && condition.getStatus().equals("True"));
        if (theirs == null || !established) {
            return Optional.of("is not served as " + ours.getName() + ".");
        }
        if (hasStatus(ours) && !hasStatus(theirs)) {
            return Optional.of("has no status subresource.");
        }
        List<String> missing = new ArrayList<>();
        compare(
                "",
                Json.tree(ours.getSchema()).path("openAPIV3Schema"),
                Json.tree(theirs.getSchema()).path("openAPIV3Schema"),
                missing);
        if (missing.isEmpty()) {
            return Optional.empty();
        }
        String more = missing.size() > MOST_NAMED ? " and " + (missing.size() - MOST_NAMED) + " more" : "";
        return Optional.of("is of an earlier release, and lacks "
                + String.join(", ", missing.subList(0, Math.min(MOST_NAMED, missing.size()))) + more + ".");
    }

    private static boolean hasStatus(CustomResourceDefinitionVersion version) {
        return version.getSubresources() != null && version.getSubresources().getStatus() != null;
    }

    private static void compare(String path, JsonNode wanted, JsonNode live, List<String> missing) {
        for (Map.Entry<String, JsonNode> field : wanted.path("properties").properties()) {
            String name = path.isEmpty() ? field.getKey() : path + "." + field.getKey();
            if (live.path("properties").has(field.getKey())) {
                compare(name, field.getValue(), live.path("properties").path(field.getKey()), missing);
            } else if (!live.path("x-kubernetes-preserve-unknown-fields").asBoolean(false)) {
                missing.add(name);
            }
        }
        if (wanted.has("items")) {
            compare(path + "[]", wanted.path("items"), live.path("items"), missing);
        }
    }
}
