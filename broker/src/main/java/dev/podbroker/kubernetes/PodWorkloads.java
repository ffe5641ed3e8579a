package dev.podbroker.kubernetes;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Cause;
import dev.podbroker.catalog.Problem;
import dev.podbroker.identity.KeySource;
import dev.podbroker.session.Homes;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Launch;
import dev.podbroker.session.SessionKey;
import dev.podbroker.session.Spares;
import dev.podbroker.session.StartException;
import dev.podbroker.session.Workloads;
import dev.podbroker.settings.NodeSettings;
import dev.podbroker.store.Subscription;
import dev.podbroker.work.WorkQueue;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.FieldValidateable.Validation;
import java.net.HttpURLConnection;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs each instance as a pod. A cold one is named by its session's id, so that there can never be two. */
final class PodWorkloads implements Workloads {
    private final Api api;
    private final SessionObjects objects;
    private final PodInstances instances;
    private final Supplies supplies;
    private final Companions companions;
    private final PodEvents events;
    private final FastNodes fastNodes;
    private final Spares spares;
    private final ClaimHomes homes;

    PodWorkloads(
            Api api,
            SessionObjects objects,
            KubernetesStore store,
            PodInstances instances,
            KeySource keys,
            NodeSettings nodes,
            Clock clock) {
        this.api = api;
        this.objects = objects;
        this.instances = instances;
        this.supplies =
                new Supplies(api, objects.broker(), store, objects.turn().settings());
        this.companions = new Companions(api, objects, supplies, store, instances, keys, clock);
        this.fastNodes = new FastNodes(api, objects, nodes, store, supplies, clock);
        this.events = new PodEvents(api.client());
        this.spares = new PodSpares(api, instances);
        this.homes = new ClaimHomes(api, objects);
    }

    @Override
    public Optional<Cause> whyUnfit(App app) {
        List<Problem> problems = ClusterRules.check(app.spec());
        return problems.isEmpty() ? supplies.lacking(app) : Optional.of(Problem.summarise("InvalidApp", problems));
    }

    @Override
    public Optional<Cause> whyNotPrePulled(App app) {
        return fastNodes.whyNotPrePulled(app);
    }

    @Override
    public void start(Launch launch) {
        if (instances.find(launch.name()).isPresent()) {
            return;
        }
        // An app and what it provides are often applied together, and in any order.
        Optional<Cause> unfit = whyUnfit(launch.app());
        if (unfit.isPresent()) {
            throw ClusterRules.check(launch.app().spec()).isEmpty()
                    ? StartException.forNow(unfit.get())
                    : StartException.forGood(unfit.get());
        }
        try {
            List<Runnable> home = objects.home(launch).stream()
                    .<Runnable>map(claim -> () -> ensureHome(claim))
                    .toList();
            companions.prepare(launch, home, () -> createPod(launch));
        } catch (KubernetesClientException e) {
            throw ApiErrors.ofStart(e);
        }
    }

    @Override
    public void stop(Instance instance) {
        ApiErrors.run(instance.name(), () -> {
            api.delete(Pod.class, Names.namespace(instance), instance.name(), instance.uid());
            instances.refresh(Names.namespace(instance), instance.name());
        });
    }

    @Override
    public Spares spares() {
        return spares;
    }

    @Override
    public Homes homes() {
        return homes;
    }

    @Override
    public Instance examine(Instance instance) {
        return events.examine(instance);
    }

    @Override
    public void refresh(SessionKey key) {
        ApiErrors.run(key.id(), () -> instances.refresh(key));
    }

    @Override
    public Subscription lead() {
        List<Subscription> parts = List.of(companions.keep(), fastNodes.keep(), keepToOnePod());
        return () -> parts.forEach(Subscription::close);
    }

    Supplies supplies() {
        return supplies;
    }

    /** A name keeps a cold pod from having a twin, but not from standing beside a warm one. */
    private Subscription keepToOnePod() {
        WorkQueue queue = new WorkQueue("surplus", 1, id -> {
            instances.surplus(id).stream()
                    .filter(pod -> pod.state() != Instance.State.TERMINATING)
                    .forEach(this::stop);
            return Optional.empty();
        });
        Consumer<String> check = id -> {
            if (!instances.surplus(id).isEmpty()) {
                queue.add(id);
            }
        };
        Subscription watch = instances.watch(check);
        instances.all().forEach(instance -> check.accept(instance.sessionId()));
        return () -> {
            watch.close();
            queue.close();
        };
    }

    /** A claim that exists is used as it is, so one restored from a backup is found by its name. */
    private void ensureHome(PersistentVolumeClaim home) {
        PersistentVolumeClaim live = api.client().resource(home).get();
        if (live == null) {
            homes.adopt(api.client().resource(home).create());
            return;
        }
        homes.adopt(live);
        if (live.getMetadata().getDeletionTimestamp() != null) {
            throw StartException.forNow(
                    new Cause(PodReader.WAITING_FOR_VOLUME, "The previous home is still being deleted."));
        } else if (isStranded(live, home.getSpec().getStorageClassName())) {
            ObjectMeta claim = live.getMetadata();
            throw StartException.forGood(new Cause(
                    "HomeNeverMade",
                    "The home was asked for with a storage class that the app no longer names, and has no volume. An admin should run: kubectl delete pvc "
                            + claim.getName() + " -n " + claim.getNamespace()));
        }
    }

    /** A claim's class cannot be changed, and the broker deletes no claim unasked. */
    private static boolean isStranded(PersistentVolumeClaim live, @Nullable String wantedClass) {
        return wantedClass != null
                && live.getSpec().getVolumeName() == null
                && !wantedClass.equals(live.getSpec().getStorageClassName());
    }

    private void createPod(Launch launch) {
        String id = launch.name();
        List<String> pullSecrets = supplies.pullSecrets().stream()
                .map(secret -> secret.getMetadata().getName())
                .toList();
        try {
            // Strict, so that a misspelt field in a podTemplate is an error and not a setting silently lost.
            instances.observe(api.client()
                    .resource(objects.pod(launch, pullSecrets))
                    .fieldValidation(Validation.STRICT)
                    .create());
        } catch (KubernetesClientException e) {
            if (e.getCode() != HttpURLConnection.HTTP_CONFLICT) {
                throw e;
            }
            if (instances.refresh(Names.namespace(launch), id).isEmpty()) {
                throw StartException.forNow(
                        new Cause("NameTaken", "A pod named " + id + " that is not the broker's is in the way."));
            }
        }
    }
}
