package dev.podbroker.selkies.cluster;

import dev.podbroker.kubernetes.Api;
import dev.podbroker.kubernetes.ApiErrors;
import dev.podbroker.kubernetes.Mirror;
import dev.podbroker.kubernetes.Names;
import dev.podbroker.store.Json;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.Map;
import tools.jackson.core.JacksonException;

/** What has been applied for each pool. A record stays after its app, as the namespace does, and then lists what must stay gone. */
final class PoolRecords {
    private static final String PREFIX = "pod-broker-pool-";
    private static final String OBJECTS = "objects";

    private final KubernetesClient client;
    private final String broker;
    private final Mirror<ConfigMap, ConfigMap> records;

    PoolRecords(Api api, String broker) {
        this.client = api.client();
        this.broker = broker;
        this.records = api.mirror(
                ConfigMap.class,
                client.configMaps().inNamespace(broker).withLabel(Marks.RECORD, "pool"),
                record -> record);
    }

    List<String> apps() {
        return records.all().stream()
                .map(record -> record.getMetadata().getName())
                .filter(name -> name.startsWith(PREFIX))
                .map(name -> name.substring(PREFIX.length()))
                .toList();
    }

    /** Empty for a record that cannot be read, which the next write replaces. */
    List<Ref> of(String app) {
        try {
            return records.get(broker, PREFIX + app)
                    .map(record -> Json.parse(record.getData().getOrDefault(OBJECTS, "[]"), Ref[].class))
                    .map(List::of)
                    .orElse(List.of());
        } catch (JacksonException e) {
            return List.of();
        }
    }

    /** By compare-and-set, and only if that changes anything. */
    void write(String app, List<Ref> objects) {
        ConfigMap seen = records.get(broker, PREFIX + app).orElse(null);
        if (seen != null && of(app).equals(objects)) {
            return;
        }
        ConfigMap record = new ConfigMap();
        record.setMetadata(Names.metadata(broker, broker, PREFIX + app));
        record.getMetadata().getLabels().put(Marks.RECORD, "pool");
        record.getMetadata()
                .setResourceVersion(seen == null ? null : seen.getMetadata().getResourceVersion());
        record.setData(Map.of(OBJECTS, Json.text(objects)));
        records.observe(ApiErrors.call(
                PREFIX + app,
                () -> seen == null
                        ? client.resource(record).create()
                        : client.resource(record).update()));
    }
}
