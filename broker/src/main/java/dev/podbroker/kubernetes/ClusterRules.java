package dev.podbroker.kubernetes;

import dev.podbroker.catalog.Problem;
import dev.podbroker.crds.AppSpec;
import dev.podbroker.store.Json;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.core.JacksonException;

/** What an app needs to run on a cluster, beyond being sound. */
public final class ClusterRules {
    private ClusterRules() {}

    public static List<Problem> check(AppSpec spec) {
        if (spec.container == null) {
            return List.of(new Problem("spec.container", "is required for an app that runs as one pod"));
        }
        List<Problem> problems = new ArrayList<>();
        if (spec.defaultRepo == null) {
            problems.add(new Problem("spec.defaultRepo", "is required on a cluster"));
        }
        if (spec.container.port == null) {
            problems.add(new Problem("spec.container.port", "is required on a cluster"));
        }
        PodSpec pod = null;
        if (spec.podTemplate != null) {
            spec.podTemplate.keySet().stream()
                    .filter(key -> !key.equals("metadata") && !key.equals("spec"))
                    .forEach(key -> problems.add(
                            new Problem("spec.podTemplate." + key, "a pod template holds only metadata and spec")));
            try {
                pod = Json.convert(spec.podTemplate, PodTemplateSpec.class).getSpec();
            } catch (JacksonException e) {
                problems.add(new Problem(Json.pathOf("spec.podTemplate", e), "has a value of the wrong kind"));
            }
        }
        if (spec.shutdownHooks != null) {
            problems.addAll(PreStopHooks.check(spec.shutdownHooks, pod));
        }
        return problems;
    }
}
