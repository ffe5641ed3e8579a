package dev.podbroker.cluster;

import static dev.podbroker.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.store.Json;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import tools.jackson.databind.JsonNode;

/**
 * Holds an installation to its invariants from outside, by the API server alone and with none of the broker's code. It
 * watches pods and homes throughout, so a breach that lasted for a moment counts.
 */
final class DrillInvariants implements AutoCloseable {
    private static final String BROKER = "app.broker/broker";
    private static final String SESSION = "app.kubernetes.io/instance";

    private enum Change {
        SEEN,
        GONE,
        /** While no watch was open. */
        FOUND_GONE
    }

    private final KubernetesClient admin;
    private final String namespace;
    private final List<SharedIndexInformer<?>> informers;
    private final Map<String, Pod> pods = new HashMap<>();
    private final Map<String, String> userOfPod = new HashMap<>();
    /** Names by UID. */
    private final Map<String, String> homes = new HashMap<>();

    private final Set<String> breaches = new LinkedHashSet<>();
    /** By the UID of the earlier pod. */
    private final Map<String, Set<String>> twins = new HashMap<>();

    DrillInvariants(Installation installation) {
        admin = installation.cluster.admin();
        namespace = installation.namespace;
        informers = List.of(
                admin.pods().inAnyNamespace().withLabel(BROKER, namespace).inform(handler(this::onPod)),
                admin.persistentVolumeClaims()
                        .inAnyNamespace()
                        .withLabel(BROKER, namespace)
                        .inform(handler(this::onHome)));
    }

    /** Waits until nothing is left over, and fails for whatever was seen since the last check. Nobody may be launching. */
    void check() {
        try {
            eventually()
                    .untilAsserted(() -> assertThat(leftovers()).as("leftovers").isEmpty());
        } finally {
            lookForHomes();
            assertThat(takeBreaches()).as("breaches of the invariants").isEmpty();
        }
    }

    synchronized List<String> takeBreaches() {
        twins.values().forEach(breaches::addAll);
        twins.clear();
        List<String> seen = List.copyOf(breaches);
        breaches.clear();
        return seen;
    }

    /** What is out of place right now, by live reads. That may be so for a moment, but must not last. */
    List<String> leftovers() {
        List<String> found = new ArrayList<>();
        Map<String, String> running = new HashMap<>();
        for (JsonNode session : items("brokerappuserconfigs")) {
            String name = session.at("/metadata/name").asString();
            String phase = session.at("/status/phase").asString("");
            if (phase.equals("Running")) {
                running.put(session.at("/status/instance").asString(""), name);
            }
            if (!phase.equals(session.at("/spec/state").asString("Stopped")) && !phase.equals("Sleeping")) {
                found.add("unsettled: " + name + " is " + session.path("status"));
            }
        }
        List<Pod> live = admin.pods().inAnyNamespace().withLabel(BROKER, namespace).list().getItems().stream()
                .filter(DrillInvariants::isAnApps)
                .toList();
        for (Pod pod : live) {
            if (!isSpare(pod)
                    && !sessionOf(pod).equals(running.remove(pod.getMetadata().getUid()))) {
                found.add("orphan: pod " + name(pod));
            }
        }
        running.values().forEach(name -> found.add("no pod: " + name));
        for (JsonNode app : items("brokerappconfigs")) {
            String pool = "pool-" + app.at("/metadata/name").asString();
            long spares = live.stream()
                    .filter(pod -> isSpare(pod) && pool.equals(pod.getMetadata().getNamespace()))
                    .count();
            if (spares != app.at("/spec/warmPool/size").asInt(0)) {
                found.add("wrong size: " + pool + " has " + spares + " spares");
            }
        }
        admin
                .secrets()
                .inAnyNamespace()
                .withLabel(BROKER, namespace)
                .withLabel("app.broker/companion")
                .list()
                .getItems()
                .stream()
                .filter(secret -> live.stream().noneMatch(pod -> uses(pod, secret)))
                .forEach(secret -> found.add("orphan: secret " + name(secret)));
        return found;
    }

    @Override
    public void close() {
        informers.forEach(SharedIndexInformer::close);
    }

    private synchronized void onPod(Pod pod, Change change) {
        String uid = pod.getMetadata().getUid();
        String user = pod.getMetadata().getAnnotations().get("app.broker/user");
        String first = user == null ? userOfPod.get(uid) : userOfPod.computeIfAbsent(uid, same -> user);
        if (!Objects.equals(first, user) || (first != null && isSpare(pod))) {
            breaches.add("two users: pod " + name(pod) + " was " + first + "'s, and is " + user + "'s");
        }
        pods.remove(uid);
        if (change == Change.FOUND_GONE) {
            twins.remove(uid); // A list tells of what is new before what has gone.
        }
        if (change != Change.SEEN) {
            userOfPod.remove(uid);
        } else if (isAnApps(pod) && !isSpare(pod)) {
            pods.values().stream()
                    .filter(other -> sessionOf(other).equals(sessionOf(pod)))
                    .forEach(other -> twins.computeIfAbsent(other.getMetadata().getUid(), none -> new TreeSet<>())
                            .add("two pods: " + sessionOf(pod) + " has "
                                    + new TreeSet<>(List.of(name(other), name(pod)))));
            pods.put(uid, pod);
        }
    }

    private synchronized void onHome(PersistentVolumeClaim home, Change change) {
        if (change != Change.SEEN || home.isMarkedForDeletion()) {
            homes.remove(home.getMetadata().getUid());
            breaches.add("lost home: " + name(home));
        } else {
            homes.put(home.getMetadata().getUid(), name(home));
        }
    }

    /** By a live read, since a drill may have broken this watch too. */
    private synchronized void lookForHomes() {
        Map<String, String> missing = new HashMap<>(homes);
        for (PersistentVolumeClaim home : admin.persistentVolumeClaims()
                .inAnyNamespace()
                .withLabel(BROKER, namespace)
                .list()
                .getItems()) {
            missing.remove(home.getMetadata().getUid());
            onHome(home, Change.SEEN);
        }
        missing.values().forEach(name -> breaches.add("lost home: " + name));
        homes.keySet().removeAll(missing.keySet());
    }

    private JsonNode items(String plural) {
        return Json.parse(admin.raw("/apis/gcp.solutions/v1/namespaces/" + namespace + "/" + plural), JsonNode.class)
                .path("items");
    }

    private static boolean uses(Pod pod, HasMetadata secret) {
        return pod.getMetadata().getNamespace().equals(secret.getMetadata().getNamespace())
                && Json.text(pod.getSpec()).contains('"' + secret.getMetadata().getName() + '"');
    }

    /** The broker also has pods that pull images and hold room on nodes. */
    private static boolean isAnApps(Pod pod) {
        return pod.getMetadata().getNamespace().matches("(user|pool)-.*");
    }

    private static boolean isSpare(Pod pod) {
        return pod.getMetadata().getLabels().containsKey("app.broker/spare");
    }

    private static String sessionOf(Pod pod) {
        return pod.getMetadata().getLabels().getOrDefault(SESSION, "");
    }

    private static String name(HasMetadata object) {
        return object.getMetadata().getNamespace() + "/" + object.getMetadata().getName();
    }

    private static <T> ResourceEventHandler<T> handler(BiConsumer<T, Change> onChange) {
        return new ResourceEventHandler<>() {
            @Override
            public void onAdd(T object) {
                onChange.accept(object, Change.SEEN);
            }

            @Override
            public void onUpdate(T before, T object) {
                onChange.accept(object, Change.SEEN);
            }

            @Override
            public void onDelete(T object, boolean finalStateUnknown) {
                onChange.accept(object, finalStateUnknown ? Change.FOUND_GONE : Change.GONE);
            }
        };
    }
}
