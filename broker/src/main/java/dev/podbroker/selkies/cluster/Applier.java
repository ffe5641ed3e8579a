package dev.podbroker.selkies.cluster;

import dev.podbroker.catalog.Cause;
import dev.podbroker.kubernetes.ApiErrors;
import dev.podbroker.kubernetes.Names;
import dev.podbroker.session.StartException;
import dev.podbroker.store.Json;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The one door through which a bundle's objects are written. Every method blocks, and throws {@link StartException}. */
final class Applier {
    private final KubernetesClient client;
    private final AnyObjects objects;
    private final Runs runs;
    private final String broker;

    Applier(KubernetesClient client, Runs runs, String broker) {
        this.client = client;
        this.objects = new AnyObjects(client);
        this.runs = runs;
        this.broker = broker;
    }

    /** Creates a pool's namespace, or makes sure that it is this app's: from us, or from Selkies. */
    void ensurePoolNamespace(String app) {
        Namespace live = client.namespaces().withName(app).get();
        if (live == null) {
            Namespace namespace = new Namespace();
            namespace.setMetadata(Names.metadata(broker, null, app));
            namespace.getMetadata().getAnnotations().put(Marks.POOL_OF, app);
            client.resource(namespace).create();
        } else if (!app.equals(Names.annotation(live, Marks.POOL_OF)) || !isBrokers(Json.tree(live))) {
            throw StartException.forGood(new Cause(
                    "NamespaceTaken",
                    "The pool needs the namespace " + app + ", which exists and is not marked as this app's with this"
                            + " broker. Give the app another name."));
        } else if (live.getMetadata().getDeletionTimestamp() != null) {
            throw StartException.forNow(
                    new Cause("WaitingForNamespace", "The namespace " + app + " is being deleted."));
        }
    }

    /**
     * Applies an object that outlives sessions. Each app is a manager of its own, so one app's launch does not undo what
     * another has put on the user's namespace.
     *
     * @param namespace the one that has been found to be the user's or the pool's
     */
    void applyLasting(Placed placed, String app, String namespace) {
        Ref ref = placed.ref();
        naming(ref, () -> {
            ObjectNode live = objects.get(ref).orElse(null);
            boolean inOwnNamespace = ref.namespace() != null
                    || (ref.kind().equals("Namespace") && ref.name().equals(namespace));
            if (live != null && !inOwnNamespace && !isBrokers(live)) {
                throw taken(ref);
            }
            if (live != null && Marks.isDeleting(live)) {
                throw stillThere(ref);
            }
            if (live == null || !Marks.isStorage(live)) { // Little of a volume's spec can be changed.
                objects.apply(placed, Names.BROKER_NAME + "-" + app, true);
            }
        });
    }

    /**
     * Applies an object of one run. The run is a manager of its own and does not force, so its mark conflicts with any
     * other run's, and a late write can change nothing of a later run.
     */
    void applyOwn(Placed placed, Run run, ObjectNode anchor) {
        if (Marks.isKept(placed.object())) {
            applyLasting(placed, run.app(), run.namespace());
            return;
        }
        Ref ref = placed.ref();
        ObjectNode object = Fitting.ofRun(placed.object(), run.uid());
        if (ref.namespace() != null && !Marks.isStorage(object)) { // No accident to an anchor may cost anyone data.
            Marks.child(object, "metadata").withArrayProperty("ownerReferences").add(anchor);
        }
        naming(ref, () -> {
            if (objects.get(ref).map(live -> makeWay(ref, live, run)).orElse(true)) {
                objects.apply(new Placed(ref, object), Names.BROKER_NAME + "-" + run.uid(), false);
            }
        });
    }

    /** Removes what an earlier run left. False if that is to be used as it is. */
    private boolean makeWay(Ref ref, ObjectNode live, Run run) {
        if (!isBrokers(live) || !Marks.label(live, Names.SESSION_LABEL).equals(run.sessionId())) {
            throw taken(ref);
        }
        if (!Marks.isDeleting(live) && (Marks.isStorage(live) || Marks.isKept(live))) {
            return false;
        }
        runs.requireCurrent(run);
        objects.delete(ref, live);
        if (objects.get(ref).isPresent()) {
            throw stillThere(ref);
        }
        return true;
    }

    /** What Selkies made has no broker's label. */
    private boolean isBrokers(JsonNode live) {
        String other = Marks.label(live, Names.BROKER_LABEL);
        return Marks.label(live, Marks.MANAGED_BY).equals(Names.BROKER_NAME)
                && (other.isEmpty() || other.equals(broker));
    }

    private static void naming(Ref ref, Runnable write) {
        try {
            write.run();
        } catch (KubernetesClientException e) {
            String said = ApiErrors.describe(e);
            // A field that the kind lacks is answered with 500, though no later try would fare better.
            StartException failure = said.contains("typed patch object")
                    ? StartException.forGood(new Cause("RefusedByCluster", "The cluster refused: " + said))
                    : ApiErrors.ofStart(e);
            Cause why =
                    new Cause(failure.why().reason(), ref + ": " + failure.why().message());
            throw failure.mayPass() ? StartException.forNow(why) : StartException.forGood(why);
        }
    }

    private static StartException taken(Ref ref) {
        return StartException.forGood(
                new Cause("NameTaken", "The " + ref + " is not the broker's, and stands where the bundle's belongs."));
    }

    private static StartException stillThere(Ref ref) {
        return StartException.forNow(new Cause("WaitingForOldPod", "The earlier " + ref + " is still being deleted."));
    }
}
