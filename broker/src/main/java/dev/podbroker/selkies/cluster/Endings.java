package dev.podbroker.selkies.cluster;

import dev.podbroker.catalog.Cause;
import dev.podbroker.kubernetes.Api;
import dev.podbroker.kubernetes.ApiErrors;
import dev.podbroker.kubernetes.Names;
import dev.podbroker.store.Json;
import dev.podbroker.store.Subscription;
import dev.podbroker.work.WorkQueue;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Ends the runs that were told to stop: the hooks, then the pods, then everything else, and last the record. */
final class Endings {

    /** A hook holds a thread for as long as it runs. Further endings wait their turn. */
    private static final int WORKERS = 32;

    private static final Duration REVIEW = Duration.ofSeconds(10);

    private final Api api;
    private final AnyObjects objects;
    private final Runs runs;
    private final BundlePods pods;
    private final Hooks hooks;

    Endings(Api api, Runs runs, BundlePods pods) {
        this.api = api;
        this.objects = new AnyObjects(api.client());
        this.runs = runs;
        this.pods = pods;
        this.hooks = new Hooks(api.client(), pods);
    }

    /** Records the decision, which whoever leads then carries out. */
    void begin(Run run) {
        if (!run.ending()) {
            boolean hooked =
                    run.stage() == Run.Stage.APPLIED && !run.plan().hooks().isEmpty();
            runs.advance(run, run.progress().at(hooked ? Run.Stage.HOOKS : Run.Stage.REMOVING));
        }
    }

    Subscription keep() {
        WorkQueue queue = new WorkQueue("ending", WORKERS, id -> ApiErrors.call(id, () -> proceed(id)));
        Consumer<String> check = id -> runs.find(id).filter(Run::ending).ifPresent(run -> queue.add(id));
        Subscription watches = runs.watch(check).and(pods.watch(check));
        runs.all().forEach(run -> check.accept(run.sessionId()));
        return watches.and(queue::close);
    }

    private Optional<Duration> proceed(String sessionId) {
        Run run = runs.find(sessionId).filter(Run::ending).orElse(null);
        if (run == null) {
            return Optional.empty();
        }
        if (run.stage() == Run.Stage.HOOKS) {
            runs.requireCurrent(run);
            hooks.run(run);
            run = runs.advance(run, run.progress().at(Run.Stage.REMOVING));
        }
        try {
            return remove(run) ? Optional.empty() : Optional.of(REVIEW);
        } catch (KubernetesClientException e) {
            Cause why = new Cause("CannotRemove", "The last run cannot be removed yet: " + ApiErrors.describe(e));
            if (e.getCode() != HttpURLConnection.HTTP_FORBIDDEN) {
                throw e;
            }
            if (!why.equals(run.progress().cause())) {
                runs.advance(run, run.progress().because(why));
            }
            return Optional.of(REVIEW);
        }
    }

    /** Pods go first, so that none runs on without its NetworkPolicy. False while one is left. */
    private boolean remove(Run run) {
        Map<Boolean, List<Ref>> byRole =
                run.plan().objects().stream().collect(Collectors.partitioningBy(ref -> Marks.isWorkload(ref.kind())));
        Set<String> spared = delete(run, byRole.getOrDefault(true, List.of()));
        for (Pod pod : pods.of(run)) {
            if (endsWith(run, pod, spared) && pod.getMetadata().getDeletionTimestamp() == null) {
                api.delete(Pod.class, run.namespace(), pod.getMetadata().getName(), BundlePods.uid(pod));
                var unused = pods.fetch(pod);
            }
        }
        if (pods.of(run).stream()
                .anyMatch(pod -> endsWith(run, pod, spared) || pod.getMetadata().getDeletionTimestamp() != null)) {
            return false;
        }
        var unused = delete(run, byRole.getOrDefault(false, List.of()));
        runs.delete(run);
        return true;
    }

    /** Returns the names of those that stay, since they are marked so by now. */
    private Set<String> delete(Run run, List<Ref> refs) {
        Map<Ref, ObjectNode> found = new LinkedHashMap<>();
        refs.forEach(ref -> objects.get(ref)
                .filter(live -> Marks.label(live, Names.SESSION_LABEL).equals(run.sessionId())
                        || Marks.annotation(live, Marks.RUN).equals(run.uid()))
                .filter(live -> !Marks.isDeleting(live))
                .ifPresent(live -> found.put(ref, live)));
        runs.requireCurrent(run);
        Set<String> spared = new HashSet<>();
        found.forEach((ref, live) -> {
            if (Marks.isKept(live)) {
                disown(run, ref, live);
                spared.add(ref.name());
            } else {
                objects.delete(ref, live);
            }
        });
        return spared;
    }

    private void disown(Run run, Ref ref, ObjectNode live) {
        JsonNode owners = live.at("/metadata/ownerReferences");
        List<JsonNode> others = owners.valueStream()
                .filter(owner -> !owner.path("name").asString("").equals(Anchors.nameOf(run)))
                .toList();
        if (others.size() < owners.size()) {
            ObjectNode changes = Json.object();
            changes.putObject("metadata").putArray("ownerReferences").addAll(others);
            objects.amend(ref, live, changes);
        }
    }

    /** The pods of an adopted run have no mark, and are known by their owner. */
    private static boolean endsWith(Run run, Pod pod, Set<String> spared) {
        Set<String> names = Stream.concat(
                        Stream.of(pod.getMetadata().getName()),
                        pod.getMetadata().getOwnerReferences().stream().map(OwnerReference::getName))
                .collect(Collectors.toSet());
        return Collections.disjoint(names, spared)
                && (Names.annotation(pod, Marks.RUN) != null
                        || BundlePods.uid(pod).equals(run.progress().claimedPod())
                        || run.plan().objects().stream()
                                .anyMatch(ref -> Marks.isWorkload(ref.kind()) && names.contains(ref.name())));
    }
}
