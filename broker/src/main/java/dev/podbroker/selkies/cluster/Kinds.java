package dev.podbroker.selkies.cluster;

import com.google.re2j.Pattern;
import dev.podbroker.catalog.Cause;
import dev.podbroker.session.StartException;
import io.fabric8.kubernetes.api.model.APIResource;
import io.fabric8.kubernetes.api.model.APIResourceList;
import io.fabric8.kubernetes.api.model.authorization.v1.ResourceAttributes;
import io.fabric8.kubernetes.api.model.authorization.v1.SelfSubjectAccessReview;
import io.fabric8.kubernetes.api.model.authorization.v1.SelfSubjectAccessReviewSpec;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Which kinds the cluster serves, and what the controller may do with them. Every method may block. */
final class Kinds {
    private static final Duration YES_HOLDS = Duration.ofMinutes(1);

    /** Short, since an admin who has just granted a right or added a CRD is waiting to see it work. */
    private static final Duration NO_HOLDS = Duration.ofSeconds(5);

    private static final Pattern API_VERSION = Pattern.compile("([a-z0-9][-.a-z0-9]*/)?[a-z0-9]+");
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][-_.:@A-Za-z0-9]*");

    /** A verb on a resource, in every namespace. */
    record Right(String verb, String group, String resource) {}

    private final KubernetesClient client;
    private final Recent<String, List<APIResource>> served;
    private final Recent<Right, Boolean> granted;

    Kinds(KubernetesClient client, Clock clock) {
        this.client = client;
        this.served = new Recent<>(clock, this::discover, found -> found.isEmpty() ? NO_HOLDS : YES_HOLDS);
        this.granted = new Recent<>(clock, this::review, allowed -> allowed ? YES_HOLDS : NO_HOLDS);
    }

    /** Empty if the cluster has no such kind. */
    Optional<Ref> find(String apiVersion, String kind, String namespace, String name) {
        return (API_VERSION.matches(apiVersion) ? served.get(apiVersion) : List.<APIResource>of())
                .stream()
                        .filter(each ->
                                each.getKind().equals(kind) && !each.getName().contains("/"))
                        .findFirst()
                        .map(each -> new Ref(
                                apiVersion, kind, each.getName(), each.getNamespaced() ? namespace : null, name));
    }

    /**
     * Places each object, those that make pods last. Config Connector's are left out where the cluster lacks it.
     *
     * @throws StartException if one has no place in this cluster or namespace
     */
    List<Placed> place(List<ObjectNode> objects, String namespace) {
        List<Placed> placed = new ArrayList<>();
        for (ObjectNode object : objects) {
            String apiVersion = object.path("apiVersion").asString("");
            Ref ref = find(apiVersion, Marks.kind(object), namespace, Marks.meta(object, "name"))
                    .orElse(null);
            if (ref != null) {
                placed.add(checked(ref, object));
            } else if (!Marks.isConfigConnector(object)) {
                throw StartException.forGood(new Cause(
                        "UnknownKind",
                        "The bundle holds the " + Marks.title(object) + ", and this cluster has no such kind in "
                                + apiVersion + "."));
            }
        }
        placed.sort(Comparator.comparing(each -> Marks.isWorkload(each.ref().kind())));
        return placed;
    }

    /** What applying the objects takes, and deleting them if they are {@code passing}. */
    static Stream<Right> rightsFor(List<Placed> objects, boolean passing) {
        return objects.stream()
                .flatMap(each -> (passing && !Marks.isKept(each.object())
                                ? Stream.of("get", "create", "patch", "delete")
                                : Stream.of("get", "create", "patch"))
                        .map(verb ->
                                new Right(verb, each.ref().group(), each.ref().plural())));
    }

    /**
     * Asks before anything is written, since what was applied in part could not be removed either.
     *
     * @throws StartException if a right is missing
     */
    void require(Stream<Right> rights) {
        Map<String, List<String>> missing = rights.distinct()
                .filter(right -> !granted.get(right))
                .collect(Collectors.groupingBy(
                        right -> right.resource() + (right.group().isEmpty() ? "" : "." + right.group()),
                        TreeMap::new,
                        Collectors.mapping(Right::verb, Collectors.toList())));
        if (!missing.isEmpty()) {
            throw StartException.forGood(new Cause(
                    "MissingRight",
                    "The controller lacks rights that this bundle needs: "
                            + missing.entrySet().stream()
                                    .map(entry -> entry.getKey() + " (" + String.join(", ", entry.getValue()) + ")")
                                    .collect(Collectors.joining(", "))
                            + ". Set the chart's selkies.enabled, and add any that remain to selkies.extraRules."));
        }
    }

    private static Placed checked(Ref ref, ObjectNode object) {
        if (!NAME.matches(ref.name())) {
            throw invalid("'" + ref.name() + "' is no name for a " + ref.kind() + ".");
        }
        String stated = Marks.meta(object, "namespace");
        if (ref.namespace() == null) {
            Marks.child(object, "metadata").remove("namespace"); // The pipeline knows only built-in cluster-wide kinds.
        } else if (!stated.equals(ref.namespace())) {
            throw invalid(
                    "The " + ref + " belongs in " + ref.namespace() + ", and a patch moves it to '" + stated + "'.");
        }
        return new Placed(ref, object);
    }

    private static StartException invalid(String message) {
        return StartException.forGood(new Cause("InvalidBundle", message));
    }

    private List<APIResource> discover(String apiVersion) {
        APIResourceList list = client.getApiResources(apiVersion);
        return list == null ? List.of() : list.getResources();
    }

    private boolean review(Right right) {
        String[] path = right.resource().split("/", 2);
        ResourceAttributes asked = new ResourceAttributes();
        asked.setVerb(right.verb());
        asked.setGroup(right.group());
        asked.setResource(path[0]);
        asked.setSubresource(path.length > 1 ? path[1] : null);
        SelfSubjectAccessReview review = new SelfSubjectAccessReview();
        review.setSpec(new SelfSubjectAccessReviewSpec(null, asked));
        return client.authorization()
                .v1()
                .selfSubjectAccessReview()
                .create(review)
                .getStatus()
                .getAllowed();
    }
}
