package dev.podbroker.kubernetes;

import dev.podbroker.session.Instance;
import dev.podbroker.session.Spares;
import dev.podbroker.store.Json;
import dev.podbroker.store.StaleWriteException;
import dev.podbroker.store.Subscription;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Preconditions;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import tools.jackson.databind.node.ObjectNode;

/** The warm pods. Claiming and discarding both carry the resourceVersion, so one of them wins and never both. */
final class PodSpares implements Spares {
    private final Api api;
    private final PodInstances instances;

    PodSpares(Api api, PodInstances instances) {
        this.api = api;
        this.instances = instances;
    }

    @Override
    public List<Instance> all() {
        return instances.pooled().spares();
    }

    @Override
    public Subscription watch(Consumer<String> changedApp) {
        return instances.watchNamespaces(namespace -> Names.appOfPool(namespace).ifPresent(changedApp));
    }

    @Override
    public boolean claim(Instance claimed) {
        // The kubelet's reports change the version too, so a conflict need not mean that another was first.
        return StaleWriteException.retry(() -> claimOnce(claimed), () -> refresh(claimed));
    }

    @Override
    public void discard(Instance spare) {
        unclaimed(spare).ifPresent(seen -> {
            Preconditions unchanged = new Preconditions(seen.version(), spare.uid());
            ApiErrors.run(spare.name(), () -> api.delete(Pod.class, Names.namespace(spare), spare.name(), unchanged));
            refresh(spare);
        });
    }

    private boolean claimOnce(Instance claimed) {
        PodInstances.Seen seen = unclaimed(claimed).orElse(null);
        if (seen == null || seen.instance().state() != Instance.State.STARTED) {
            return false;
        }
        ObjectNode patch = Json.object();
        ObjectNode metadata = patch.putObject("metadata").put("resourceVersion", seen.version());
        metadata.putObject("labels")
                .put(Names.SESSION_LABEL, claimed.sessionId())
                .putNull(Names.SPARE_LABEL);
        metadata.putObject("annotations")
                .put(Names.USER_ANNOTATION, claimed.stamp().user())
                .put(Names.STAMP_ANNOTATION, Json.text(claimed.stamp()));
        // Given an object, fabric8 patches without reading it first.
        Pod pod = new Pod();
        pod.setMetadata(new ObjectMeta());
        pod.getMetadata().setNamespace(Names.namespace(claimed));
        pod.getMetadata().setName(claimed.name());
        instances.observe(ApiErrors.call(
                claimed.name(),
                () -> api.client().resource(pod).patch(PatchContext.of(PatchType.JSON_MERGE), patch.toString())));
        return true;
    }

    private Optional<PodInstances.Seen> unclaimed(Instance pod) {
        return instances
                .pooled()
                .get(new Mirror.Key(Names.namespace(pod), pod.name()))
                .filter(seen ->
                        seen.instance().isSpare() && seen.instance().uid().equals(pod.uid()));
    }

    private void refresh(Instance pod) {
        ApiErrors.run(pod.name(), () -> instances.refresh(Names.namespace(pod), pod.name()));
    }
}
