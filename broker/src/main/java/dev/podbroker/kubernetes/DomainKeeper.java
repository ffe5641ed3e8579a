package dev.podbroker.kubernetes;

import dev.podbroker.catalog.Cause;
import dev.podbroker.crds.BrokerAppConfig;
import dev.podbroker.session.Exposure.State;
import dev.podbroker.store.Json;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceList;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Preconditions;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.NonNamespaceOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.net.HttpURLConnection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Makes the objects of one kind what apps' domains need, in one pass over a live list. */
final class DomainKeeper {
    private static final String DIGEST = "app.broker/digest";

    /** What an app needs. Its objects belong to it, and so go with it even while no controller runs. */
    record Need(String app, String uid, List<String> domains) {}

    private final KubernetesClient client;
    private final String broker;
    private final DomainObjects kind;
    private final NonNamespaceOperation<
                    GenericKubernetesResource, GenericKubernetesResourceList, Resource<GenericKubernetesResource>>
            objects;

    DomainKeeper(KubernetesClient client, String broker, DomainObjects kind) {
        this.client = client;
        this.broker = broker;
        this.kind = kind;
        this.objects = client.genericKubernetesResources(kind.kind()).inNamespace(broker);
    }

    /**
     * Returns how each app stands. An object that is refused holds up no other.
     *
     * @param undeleted is told of each surplus object that could not be deleted
     * @throws KubernetesClientException if the API server does not answer, or something changed meanwhile
     */
    Map<String, State> settle(List<Need> needs, Consumer<String> undeleted) {
        Map<String, GenericKubernetesResource> surplus = new HashMap<>();
        try {
            objects.withLabel(Names.BROKER_LABEL, broker)
                    .withLabel(DomainObjects.APP_LABEL)
                    .list()
                    .getItems()
                    .forEach(live -> surplus.put(live.getMetadata().getName(), live));
        } catch (KubernetesClientException e) {
            State fault =
                    e.getCode() == HttpURLConnection.HTTP_NOT_FOUND ? new State(false, kind.unserved()) : refused(e);
            return needs.stream().collect(Collectors.toMap(Need::app, need -> fault));
        }
        Map<String, State> states = new HashMap<>();
        for (Need need : needs) {
            kind.specs(need.app(), need.domains())
                    .forEach((name, spec) -> states.merge(
                            need.app(),
                            keep(wanted(need, name, spec), surplus.remove(name)),
                            (first, next) -> first.holds() ? next : first));
        }
        surplus.values().forEach(live -> delete(live, undeleted));
        return states;
    }

    private State keep(GenericKubernetesResource wanted, @Nullable GenericKubernetesResource live) {
        try {
            if (live == null) {
                return kind.judge(objects.resource(wanted).create());
            }
            if (Objects.equals(Names.annotation(live, DIGEST), Names.annotation(wanted, DIGEST))
                    && includes(Json.tree(live.get("spec")), Json.tree(wanted.get("spec")))) {
                return kind.judge(live);
            }
            wanted.setMetadata(live.getMetadata()
                    .edit()
                    .addToAnnotations(wanted.getMetadata().getAnnotations())
                    .withOwnerReferences(wanted.getMetadata().getOwnerReferences())
                    .build());
            return kind.judge(objects.resource(wanted).update());
        } catch (KubernetesClientException e) {
            if (live == null && e.getCode() == HttpURLConnection.HTTP_CONFLICT) {
                return new State(
                        false,
                        new Cause(
                                "NameTaken",
                                "The " + wanted.getKind() + " "
                                        + wanted.getMetadata().getName()
                                        + " is not the broker's, and stands where the broker's own belongs."));
            }
            return refused(e);
        }
    }

    private GenericKubernetesResource wanted(Need need, String name, JsonNode spec) {
        GenericKubernetesResource object = new GenericKubernetesResource();
        object.setApiVersion(kind.kind().getGroup() + "/" + kind.kind().getVersion());
        object.setKind(kind.kind().getKind());
        object.setMetadata(Names.metadata(broker, broker, name)
                .edit()
                .addToLabels(DomainObjects.APP_LABEL, need.app())
                .addToAnnotations(DIGEST, Json.digest(need.uid(), spec))
                .addNewOwnerReference()
                .withApiVersion(HasMetadata.getApiVersion(BrokerAppConfig.class))
                .withKind(HasMetadata.getKind(BrokerAppConfig.class))
                .withName(need.app())
                .withUid(need.uid())
                .endOwnerReference()
                .build());
        object.setAdditionalProperty("spec", Json.convert(spec, Map.class));
        return object;
    }

    private void delete(GenericKubernetesResource live, Consumer<String> undeleted) {
        ObjectMeta seen = live.getMetadata();
        String path = Deletes.path(live.getApiVersion(), broker, kind.kind().getPlural(), seen.getName());
        try {
            Deletes.send(client, path, new Preconditions(seen.getResourceVersion(), seen.getUid()));
        } catch (KubernetesClientException e) {
            if (e.getCode() != HttpURLConnection.HTTP_NOT_FOUND) {
                undeleted.accept(refused(e).cause().message());
            }
        }
    }

    /** An outage or a lost race is no verdict on an app, and is thrown on. A webhook that is down is one. */
    private static State refused(KubernetesClientException failure) {
        String message = ApiErrors.describe(failure);
        if (!Set.of(400, 403, 413, 422).contains(failure.getCode()) && !message.contains("failed calling webhook")) {
            throw failure;
        }
        return new State(false, new Cause("RefusedByCluster", "The cluster refused: " + message));
    }

    /** The server fills in defaults, so it is enough that everything wanted is there. */
    private static boolean includes(JsonNode live, JsonNode wanted) {
        if (wanted.isObject()) {
            return wanted.propertyStream().allMatch(field -> includes(live.path(field.getKey()), field.getValue()));
        }
        if (wanted.isArray()) {
            return live.size() == wanted.size()
                    && IntStream.range(0, wanted.size()).allMatch(i -> includes(live.path(i), wanted.get(i)));
        }
        return wanted.asString().equals(live.asString(""));
    }
}
