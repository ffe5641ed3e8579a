package dev.podbroker.kubernetes;

import dev.podbroker.crds.AppSpec;
import dev.podbroker.crds.AppStatus;
import dev.podbroker.crds.BrokerAppConfig;
import dev.podbroker.store.Json;
import dev.podbroker.store.Revision;
import dev.podbroker.store.Revisions;
import dev.podbroker.store.StoreException;
import dev.podbroker.store.Stored;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.fabric8.kubernetes.api.model.apps.ControllerRevision;
import io.fabric8.kubernetes.api.model.apps.ControllerRevisionList;
import io.fabric8.kubernetes.api.model.runtime.RawExtension;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.NonNamespaceOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Revisions as ControllerRevisions, whose data the API server keeps from changing. They go with their app. */
public final class ClusterRevisions implements Revisions {
    private final NonNamespaceOperation<ControllerRevision, ControllerRevisionList, Resource<ControllerRevision>>
            objects;
    private final String namespace;

    public ClusterRevisions(KubernetesClient client, String namespace) {
        this.objects = client.apps().controllerRevisions().inNamespace(namespace);
        this.namespace = namespace;
    }

    @Override
    public List<Revision> of(String app) {
        return ApiErrors.call(app, () -> objects.withLabels(labels(app)).list()).getItems().stream()
                .flatMap(object -> read(app, object).stream())
                .sorted(Comparator.comparing(Revision::number))
                .toList();
    }

    @Override
    public void save(Stored<AppSpec, AppStatus> app, Revision revision) {
        String name = name(app.name(), revision);
        ApiErrors.run(name, () -> {
            ControllerRevision live = objects.withName(name).get();
            if (live == null) {
                objects.resource(object(app, revision)).create();
            } else if (read(app.name(), live).isEmpty()) {
                throw new StoreException("The ControllerRevision " + name + " is not the broker's. Delete it.", null);
            } else if (live.getRevision() != revision.number()
                    || !live.getMetadata().getOwnerReferences().equals(owner(app))) {
                // An app that was deleted and made anew adopts what has not been collected yet.
                live.getMetadata().setOwnerReferences(owner(app));
                live.setRevision(revision.number());
                objects.resource(live).update();
            }
        });
    }

    @Override
    public void delete(String app, Revision revision) {
        ApiErrors.run(app, () -> objects.withName(name(app, revision)).delete());
    }

    private ControllerRevision object(Stored<AppSpec, AppStatus> app, Revision revision) {
        ControllerRevision object = new ControllerRevision();
        object.setMetadata(Names.metadata(namespace, namespace, name(app.name(), revision)));
        object.getMetadata().setLabels(labels(app.name()));
        object.getMetadata().setOwnerReferences(owner(app));
        object.setRevision(revision.number());
        object.setData(Map.of("spec", Json.convert(revision.spec(), Map.class)));
        return object;
    }

    private Optional<Revision> read(String app, ControllerRevision object) {
        ObjectMeta metadata = object.getMetadata();
        Object data = object.getData() instanceof RawExtension raw ? raw.getValue() : object.getData();
        if (!metadata.getName().startsWith(app + "-")
                || !metadata.getLabels().entrySet().containsAll(labels(app).entrySet())
                || !(data instanceof Map<?, ?> fields)) {
            return Optional.empty();
        }
        return Optional.ofNullable(Stored.read(metadata, fields.get("spec"), null, AppSpec.class, Void.class)
                        .spec())
                .map(spec -> new Revision(
                        metadata.getName().substring(app.length() + 1),
                        object.getRevision(),
                        Instant.parse(metadata.getCreationTimestamp()),
                        spec));
    }

    private Map<String, String> labels(String app) {
        Map<String, String> labels = Names.labels(namespace);
        labels.put(Names.REVISION_OF_LABEL, app);
        return labels;
    }

    private static List<OwnerReference> owner(Stored<AppSpec, AppStatus> app) {
        return List.of(new OwnerReferenceBuilder()
                .withApiVersion(HasMetadata.getApiVersion(BrokerAppConfig.class))
                .withKind(HasMetadata.getKind(BrokerAppConfig.class))
                .withName(app.name())
                .withUid(app.metadata().getUid())
                .withController(true)
                .build());
    }

    private static String name(String app, Revision revision) {
        return app + "-" + revision.id();
    }
}
