package dev.podbroker.kubernetes;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.store.Subscription;
import dev.podbroker.store.UsageRecords;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapList;
import io.fabric8.kubernetes.client.dsl.NonNamespaceOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Usage records as ConfigMaps. Nothing owns them, so they outlive an uninstall. */
public final class ClusterUsage implements UsageRecords {
    /** Its value is the record's period. */
    public static final String LABEL = "app.broker/usage";

    public static final String FILE = "usage.json.gz";
    static final String PREFIX = Names.BROKER_NAME + "-usage-";

    private final String namespace;
    private final NonNamespaceOperation<ConfigMap, ConfigMapList, Resource<ConfigMap>> maps;
    private final Mirror<ConfigMap, Entry> mirror;

    ClusterUsage(Api api, String namespace) {
        this.namespace = namespace;
        this.maps = api.client().configMaps().inNamespace(namespace);
        this.mirror = api.mirror(ConfigMap.class, maps.withLabel(LABEL, OPEN), ClusterUsage::read);
    }

    @Override
    public Optional<Entry> open(int shard) {
        return mirror.get(namespace, PREFIX + RecordKey.open(shard).name());
    }

    @Override
    public Subscription watch(Consumer<RecordKey> changed) {
        return mirror.watch(object -> keyOf(object.name()).ifPresent(changed));
    }

    @Override
    public Optional<Entry> fetch(RecordKey key) {
        String name = PREFIX + key.name();
        Supplier<@Nullable ConfigMap> live = () -> Api.listOne(maps, name);
        return ApiErrors.call(
                        name,
                        () -> Optional.ofNullable(key.isOpen() ? mirror.refresh(namespace, name, live) : live.get()))
                .map(ClusterUsage::read);
    }

    @Override
    public List<RecordKey> outside(Set<String> periods) {
        return ApiErrors.call(
                        LABEL,
                        () -> maps.withLabelSelector(LABEL + "," + LABEL + " notin (" + String.join(",", periods) + ")")
                                .list()
                                .getItems())
                .stream()
                .flatMap(map -> keyOf(map.getMetadata().getName()).stream())
                .toList();
    }

    @Override
    public String write(RecordKey key, @Nullable String seenVersion, byte[] content) {
        String name = PREFIX + key.name();
        ConfigMap map = new ConfigMap();
        map.setMetadata(Names.metadata(namespace, namespace, name));
        map.getMetadata().getLabels().put(LABEL, key.period());
        map.getMetadata().setResourceVersion(seenVersion);
        map.setBinaryData(Map.of(FILE, Base64.getEncoder().encodeToString(content)));
        ConfigMap written = ApiErrors.call(
                name,
                () -> seenVersion == null
                        ? maps.resource(map).create()
                        : maps.resource(map).update());
        if (key.isOpen()) {
            mirror.observe(written);
        }
        return written.getMetadata().getResourceVersion();
    }

    @Override
    public void delete(RecordKey key) {
        ApiErrors.run(key.name(), () -> maps.withName(PREFIX + key.name()).delete());
    }

    private static Optional<RecordKey> keyOf(String name) {
        return name.startsWith(PREFIX) ? RecordKey.parse(name.substring(PREFIX.length())) : Optional.empty();
    }

    private static Entry read(ConfigMap map) {
        String content = requireNonNullElse(map.getBinaryData(), Map.<String, String>of())
                .getOrDefault(FILE, "");
        return new Entry(
                map.getMetadata().getResourceVersion(), Base64.getDecoder().decode(content));
    }
}
