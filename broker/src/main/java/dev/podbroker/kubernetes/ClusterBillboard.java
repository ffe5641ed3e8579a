package dev.podbroker.kubernetes;

import dev.podbroker.banner.Banner;
import dev.podbroker.banner.Billboard;
import dev.podbroker.store.StaleWriteException;
import dev.podbroker.store.Store;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The banner as a ConfigMap beside the apps, where every gateway's watch finds it. */
record ClusterBillboard(KubernetesClient client, String namespace, Store store) implements Billboard {
    private static final String NAME = "pod-broker-banner";

    @Override
    public Optional<Banner> get() {
        return store.configMap(NAME).flatMap(Banner::read);
    }

    @Override
    public void put(@Nullable Banner banner) {
        Map<String, String> data = banner == null ? Map.of() : banner.stored();
        var unused = StaleWriteException.retry(() -> ApiErrors.call(NAME, () -> write(data)), () -> {});
        store.refreshConfigMap(NAME);
    }

    private ConfigMap write(Map<String, String> data) {
        var configMaps = client.configMaps().inNamespace(namespace);
        ConfigMap live = configMaps.withName(NAME).get();
        if (live == null) {
            ConfigMap first = new ConfigMapBuilder()
                    .withNewMetadata()
                    .withName(NAME)
                    .endMetadata()
                    .withData(data)
                    .build();
            return configMaps.resource(first).create();
        }
        live.setData(data);
        return configMaps.resource(live).update();
    }
}
