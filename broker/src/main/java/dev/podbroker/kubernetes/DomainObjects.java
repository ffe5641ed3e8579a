package dev.podbroker.kubernetes;

import dev.podbroker.catalog.Cause;
import dev.podbroker.session.Exposure.State;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** One kind of object that apps' domains need: what an app should have of it, and what its status says. */
interface DomainObjects {
    /** Names the app that an object serves. */
    String APP_LABEL = "app.broker/domains-of";

    /** The type of the app's condition that reports on these. */
    String condition();

    ResourceDefinitionContext kind();

    /** Whether the settings ask for these. */
    boolean enabled();

    /** What to say when the cluster lacks the CRD. */
    Cause unserved();

    /** The specs that the app should have, by their objects' names. */
    Map<String, JsonNode> specs(String app, List<String> domains);

    /** What the object's own controller has made of it. */
    State judge(GenericKubernetesResource live);

    static ResourceDefinitionContext kind(String group, String kind) {
        return new ResourceDefinitionContext.Builder()
                .withGroup(group)
                .withVersion("v1")
                .withKind(kind)
                .withPlural(kind.toLowerCase(Locale.ROOT) + "s")
                .withNamespaced(true)
                .build();
    }

    /** A condition, unless it is absent or tells of an earlier spec. */
    static Optional<State> current(JsonNode conditions, String type, GenericKubernetesResource live) {
        long generation = live.getMetadata().getGeneration();
        return conditions
                .valueStream()
                .filter(condition -> type.equals(condition.path("type").asString("")))
                .filter(condition -> condition.path("observedGeneration").asLong(generation) >= generation)
                .findFirst()
                .map(condition -> new State(
                        "True".equals(condition.path("status").asString("")),
                        new Cause(
                                condition.path("reason").asString("Not" + type),
                                "The " + live.getKind() + " "
                                        + live.getMetadata().getName() + ": "
                                        + condition.path("message").asString(""))));
    }
}
