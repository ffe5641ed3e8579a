package dev.podbroker.selkies.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.kubernetes.Api;
import dev.podbroker.kubernetes.ApiErrors;
import dev.podbroker.kubernetes.Mirror;
import dev.podbroker.kubernetes.Names;
import dev.podbroker.store.Json;
import dev.podbroker.store.Subscription;
import dev.podbroker.work.WorkQueue;
import io.fabric8.kubernetes.api.model.ConfigMap;
import java.util.Optional;
import java.util.function.Consumer;
import tools.jackson.databind.node.ObjectNode;

/**
 * Gives each run an empty ConfigMap beside its objects, which owns them. An anchor goes when its run has, so the garbage
 * collector takes whatever a former leader applies or claims too late.
 */
final class Anchors {
    private static final String ANCHOR_OF = "app.broker/anchor-of";

    record Anchor(Mirror.Key key, String uid, String sessionId, String runUid) {}

    private final Api api;
    private final String broker;
    private final Runs runs;
    private final Mirror<ConfigMap, Anchor> anchors;

    Anchors(Api api, String broker, Runs runs) {
        this.api = api;
        this.broker = broker;
        this.runs = runs;
        this.anchors = api.mirror(
                ConfigMap.class,
                api.client()
                        .configMaps()
                        .inAnyNamespace()
                        .withLabel(Names.BROKER_LABEL, broker)
                        .withLabel(ANCHOR_OF),
                anchor -> new Anchor(
                        Mirror.Key.of(anchor),
                        anchor.getMetadata().getUid(),
                        requireNonNullElse(Names.label(anchor, ANCHOR_OF), ""),
                        requireNonNullElse(Names.annotation(anchor, Marks.RUN), "")));
    }

    /** Creates the run's anchor, and returns the owner reference to it. */
    ObjectNode create(Run run) {
        ConfigMap anchor = new ConfigMap();
        anchor.setMetadata(Names.metadata(broker, run.namespace(), nameOf(run)));
        anchor.getMetadata().getLabels().put(ANCHOR_OF, run.sessionId());
        anchor.getMetadata().getAnnotations().put(Marks.RUN, run.uid());
        ConfigMap created = api.client().resource(anchor).create();
        anchors.observe(created);
        return Json.object()
                .put("apiVersion", "v1")
                .put("kind", "ConfigMap")
                .put("name", nameOf(run))
                .put("uid", created.getMetadata().getUid());
    }

    static String nameOf(Run run) {
        return "pod-broker-anchor-" + run.uid();
    }

    /** Deletes the anchors of runs that are over, until the subscription is closed. */
    Subscription keep() {
        AnchorIndex index = new AnchorIndex(key -> anchors.get(key.namespace(), key.name()));
        WorkQueue queue = new WorkQueue("anchors", 1, sessionId -> {
            ApiErrors.run(sessionId, () -> index.of(sessionId).forEach(this::deleteIfOver));
            return Optional.empty();
        });
        Consumer<Mirror.Key> note = key -> index.update(key).ifPresent(queue::add);
        Subscription ofRuns = runs.watch(queue::add);
        Subscription ofAnchors = anchors.watch(note);
        anchors.all().forEach(anchor -> note.accept(anchor.key()));
        return ofRuns.and(ofAnchors).and(queue::close);
    }

    private void deleteIfOver(Anchor anchor) {
        Optional<String> own = Optional.of(anchor.runUid());
        if (!runs.find(anchor.sessionId()).map(Run::uid).equals(own)
                && !runs.fetchUid(anchor.sessionId()).equals(own)) {
            api.delete(ConfigMap.class, anchor.key().namespace(), anchor.key().name(), anchor.uid());
            anchors.observeDeletion(anchor.key(), anchor.uid());
        }
    }
}
