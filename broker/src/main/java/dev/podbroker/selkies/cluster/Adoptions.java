package dev.podbroker.selkies.cluster;

import com.google.re2j.Pattern;
import dev.podbroker.kubernetes.Names;
import dev.podbroker.kubernetes.SessionObjects;
import dev.podbroker.selkies.routing.Translation;
import dev.podbroker.session.SessionKey;
import dev.podbroker.store.Digests;
import dev.podbroker.store.Json;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Finds what Selkies left running for a session, and describes it as a run. No pod is touched. */
final class Adoptions {
    private static final Logger log = LoggerFactory.getLogger(Adoptions.class);

    /** Selkies noted kinds without their groups. These serve where today's render has no object of the kind. */
    private static final List<String> USUAL_GROUPS = List.of(
            "v1",
            "apps/v1",
            "batch/v1",
            "networking.k8s.io/v1",
            "policy/v1",
            "rbac.authorization.k8s.io/v1",
            "networking.istio.io/v1beta1");

    record Found(Run.Plan plan, Run.Progress progress) {}

    private final AnyObjects objects;
    private final SessionObjects broker;
    private final Renders renders;
    private final Kinds kinds;
    private final BundlePods pods;

    Adoptions(KubernetesClient client, SessionObjects broker, Renders renders, Kinds kinds, BundlePods pods) {
        this.objects = new AnyObjects(client);
        this.broker = broker;
        this.renders = renders;
        this.kinds = kinds;
        this.pods = pods;
    }

    /** Blocks. The session's own NetworkPolicies are opened to the broker on the way. */
    Optional<Found> find(Renders.Draft draft) {
        if (Renders.isPool(draft.app())) {
            return pods.in(draft.rendered().namespace()).stream()
                    .filter(pod -> Marks.CLAIMED.equals(Names.label(pod, Marks.MANAGED_BY))
                            && draft.key().id().equals(Names.label(pod, Names.SESSION_LABEL))
                            && BundlePods.isAlive(pod))
                    .map(Json::tree)
                    .filter(pod -> isSelkiesOwn(pod, draft.key()))
                    .findFirst()
                    .map(pod -> describe(draft, pod, Marks.meta(pod, "uid")));
        }
        String name = draft.key().id() + "-" + draft.app().spec().serviceName;
        return objects.get(new Ref(
                        "apps/v1",
                        "StatefulSet",
                        "statefulsets",
                        draft.rendered().namespace(),
                        name))
                .filter(set -> isSelkiesOwn(set, draft.key())
                        && set.at("/spec/replicas").asInt(1) > 0)
                .map(set -> describe(draft, set.at("/spec/template"), null));
    }

    private static boolean isSelkiesOwn(JsonNode object, SessionKey key) {
        return !Marks.isDeleting(object)
                && Marks.label(object, Names.BROKER_LABEL).isEmpty()
                && Marks.annotation(object, Marks.RUN).isEmpty()
                && Marks.label(object, Names.SESSION_LABEL).equals(key.id())
                && Marks.names(Marks.annotation(object, Names.USER_ANNOTATION), key.user());
    }

    /** From the pod, or from its template. */
    private Found describe(Renders.Draft draft, JsonNode pod, @Nullable String claimedPod) {
        List<String> noted = Plans.kinds(Marks.annotation(pod, Marks.KINDS));
        List<Placed> live = Stream.concat(noted.stream(), Stream.ofNullable(claimedPod == null ? "StatefulSet" : null))
                .distinct()
                .flatMap(kind -> liveObjects(draft, kind))
                .toList();
        live.stream().filter(each -> Fitting.isPolicy(each.object())).forEach(this::open);
        Optional<String> oldCookie =
                oldCookie(draft, Stream.concat(Stream.of(pod), live.stream().map(Placed::object)));
        Run.Identity identity = new Run.Identity(
                Marks.annotation(pod, Marks.SESSION_KEY),
                Stream.concat(Stream.of(draft.tenant().cookieValue()), oldCookie.stream())
                        .map(Digests::sha256)
                        .toList(),
                params(Marks.annotation(pod, Marks.USER_PARAMS)));
        return new Found(
                Plans.of(draft, live, noted, routes(draft, live, oldCookie.orElse("")), identity, true),
                new Run.Progress(Run.Stage.APPLIED, null, claimedPod));
    }

    private Stream<Placed> liveObjects(Renders.Draft draft, String kind) {
        Ref all = Stream.concat(
                        draft.rendered().own().stream()
                                .filter(object -> Marks.kind(object).equals(kind))
                                .map(object -> object.path("apiVersion").asString("")),
                        USUAL_GROUPS.stream())
                .flatMap(apiVersion ->
                        kinds.find(apiVersion, kind, draft.rendered().namespace(), "").stream())
                .findFirst()
                .orElse(null);
        if (all == null) {
            log.info(
                    "{}: the cluster has no kind {} that the broker knows of, so any such object stays",
                    draft.key().id(),
                    kind);
            return Stream.empty();
        }
        kinds.require(Stream.of("get", "list", "delete").map(verb -> new Kinds.Right(verb, all.group(), all.plural())));
        return objects.ofSession(all, draft.key().id()).stream()
                .map(object -> new Placed(all.named(Marks.meta(object, "name")), object));
    }

    /** By the VirtualServices that it has or, where Istio has gone already, by those that it would get now. */
    private Translation routes(Renders.Draft draft, List<Placed> live, String oldCookie) {
        boolean routed = live.stream().anyMatch(each -> each.ref().kind().equals("VirtualService"));
        return renders.routesOf(
                Stream.concat(
                                live.stream().map(Placed::object),
                                draft.rendered().own().stream().filter(object -> !routed && Marks.isIstio(object)))
                        .toList(),
                draft.app().name(),
                draft.rendered().namespace(),
                routed ? oldCookie : draft.tenant().cookieValue());
    }

    private void open(Placed policy) {
        ObjectNode opened = policy.object().deepCopy();
        Fitting.openPolicy(opened, broker);
        objects.amend(policy.ref(), policy.object(), opened.retain("spec"));
    }

    /** Selkies pasted it into routes and variables, from which its pods still send it. */
    private static Optional<String> oldCookie(Renders.Draft draft, Stream<JsonNode> objects) {
        Pattern cookie =
                Pattern.compile("broker_" + Pattern.quote(draft.app().name()) + "=(([^#\"\\s]+)#[0-9a-f]{40})");
        return objects.map(object -> cookie.matcher(object.toString()))
                .filter(found ->
                        found.find() && Marks.names(found.group(2), draft.key().user()))
                .map(found -> found.group(1))
                .findFirst();
    }

    private static Map<String, String> params(String json) {
        try {
            return Json.parse(json, JsonNode.class)
                    .propertyStream()
                    .collect(Collectors.toMap(
                            Map.Entry::getKey, entry -> entry.getValue().asString("")));
        } catch (JacksonException e) {
            return Map.of();
        }
    }
}
