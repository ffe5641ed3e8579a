package dev.podbroker.selkies.cluster;

import static java.util.Objects.requireNonNull;

import dev.podbroker.catalog.Cause;
import dev.podbroker.kubernetes.Api;
import dev.podbroker.kubernetes.ApiErrors;
import dev.podbroker.kubernetes.Mirror;
import dev.podbroker.kubernetes.Names;
import dev.podbroker.session.Instance;
import dev.podbroker.session.StartException;
import dev.podbroker.store.Json;
import dev.podbroker.store.StaleWriteException;
import dev.podbroker.store.Subscription;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The records of runs: one ConfigMap for each session, in the broker's namespace, where gateways may read. */
final class Runs {
    private static final Logger log = LoggerFactory.getLogger(Runs.class);
    private static final String PREFIX = "pod-broker-run-";

    private final Api api;
    private final String broker;
    private final Mirror<ConfigMap, Run> records;

    Runs(Api api, String broker) {
        this.api = api;
        this.broker = broker;
        this.records = api.mirror(
                ConfigMap.class,
                api.client().configMaps().inNamespace(broker).withLabel(Marks.RECORD, "run"),
                Runs::read);
    }

    Optional<Run> find(String sessionId) {
        return records.get(broker, PREFIX + sessionId);
    }

    /** By the nonce, since an instance's UID is its pod's, and a StatefulSet replaces that. */
    Optional<Run> of(Instance instance) {
        return find(instance.sessionId())
                .filter(run ->
                        run.plan().stamp().nonce().equals(instance.stamp().nonce()));
    }

    List<Run> all() {
        return records.all();
    }

    boolean synced() {
        return records.synced().isDone();
    }

    Subscription watch(Consumer<String> changedSessionId) {
        return records.watch(key -> {
            if (key.name().startsWith(PREFIX)) {
                changedSessionId.accept(key.name().substring(PREFIX.length()));
            }
        });
    }

    /**
     * Of all who try, one succeeds, so a session never has two runs.
     *
     * @throws StartException if the session has a record
     */
    Run create(Run.Plan plan, Run.Progress progress) {
        try {
            return taken(api.client().resource(record(plan, progress)).create());
        } catch (KubernetesClientException e) {
            if (e.getCode() != HttpURLConnection.HTTP_CONFLICT) {
                throw e;
            }
            var unused = fetchUid(plan.sessionId());
            throw StartException.forNow(new Cause(
                    "WaitingForOldPod",
                    "The record of an earlier run is in the way: the ConfigMap " + PREFIX + plan.sessionId() + "."));
        }
    }

    /**
     * Moves a run on, unless its record has changed since it was seen.
     *
     * @throws StaleWriteException if it has
     */
    Run advance(Run seen, Run.Progress progress) {
        ConfigMap record = record(seen.plan(), progress);
        record.getMetadata().setUid(seen.uid());
        record.getMetadata().setResourceVersion(seen.version());
        return taken(ApiErrors.call(
                seen.sessionId(), () -> api.client().resource(record).update()));
    }

    void delete(Run run) {
        String name = PREFIX + run.sessionId();
        api.delete(ConfigMap.class, broker, name, run.uid());
        records.observeDeletion(new Mirror.Key(broker, name), run.uid());
    }

    /**
     * Reads past the cache. A later run's objects appear only once this record has gone, so whatever was read before a
     * call that returns belongs to no later run.
     *
     * @throws StaleWriteException if the record has gone, or has moved to another stage
     */
    void requireCurrent(Run run) {
        ConfigMap live = fetch(run.sessionId());
        Run now = live == null ? null : read(live);
        if (now == null || !now.uid().equals(run.uid()) || now.stage() != run.stage()) {
            throw new StaleWriteException(PREFIX + run.sessionId());
        }
    }

    /** The UID of the session's record, be that readable or not. Reads past the cache. */
    Optional<String> fetchUid(String sessionId) {
        return Optional.ofNullable(fetch(sessionId))
                .map(live -> live.getMetadata().getUid());
    }

    private @Nullable ConfigMap fetch(String sessionId) {
        String name = PREFIX + sessionId;
        return records.refresh(
                broker, name, api.client().configMaps().inNamespace(broker).withName(name)::get);
    }

    private Run taken(ConfigMap written) {
        records.observe(written);
        return requireNonNull(read(written));
    }

    private ConfigMap record(Run.Plan plan, Run.Progress progress) {
        ConfigMap record = new ConfigMap();
        record.setMetadata(Names.metadata(broker, broker, PREFIX + plan.sessionId()));
        record.getMetadata().getLabels().put(Marks.RECORD, "run");
        record.getMetadata().getLabels().put(Names.SESSION_LABEL, plan.sessionId());
        record.setData(Map.of("plan", Json.text(plan), "progress", Json.text(progress)));
        return record;
    }

    private static @Nullable Run read(ConfigMap record) {
        ObjectMeta metadata = record.getMetadata();
        try {
            Run run = new Run(
                    metadata.getUid(),
                    metadata.getResourceVersion(),
                    Instant.parse(metadata.getCreationTimestamp()),
                    requireNonNull(Json.parse(record.getData().getOrDefault("plan", ""), Run.Plan.class)),
                    requireNonNull(Json.parse(record.getData().getOrDefault("progress", ""), Run.Progress.class)));
            return metadata.getName().equals(PREFIX + run.sessionId()) ? run : null;
        } catch (RuntimeException e) {
            log.warn(
                    "The record {} cannot be read, so what it lists is left alone: {}",
                    metadata.getName(),
                    e.getMessage());
            return null;
        }
    }
}
