package dev.podbroker.kubernetes;

import dev.podbroker.certs.ProfileInjection;
import dev.podbroker.certs.ServiceCa;
import dev.podbroker.certs.TlsProfile;
import dev.podbroker.store.Subscription;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;

/** Writes the CA's bundle and the TLS profile into the ConfigMaps that ask for them, and leaves their other entries. */
final class ConfigMapInjector {
    private final KubernetesClient client;
    private final AnnotatedObjects<ConfigMap> configMaps;
    private final Supplier<Optional<ServiceCa>> authority;
    private final Function<ConfigMap, Optional<TlsProfile>> profileFor;

    /** While either is not known, what a ConfigMap has of it stays. */
    ConfigMapInjector(
            Api api,
            String broker,
            boolean sessionNamespaces,
            Supplier<Optional<ServiceCa>> authority,
            Function<ConfigMap, Optional<TlsProfile>> profileFor) {
        this.client = api.client();
        this.authority = authority;
        this.profileFor = profileFor;
        this.configMaps = new AnnotatedObjects<>(
                api,
                ConfigMap.class,
                broker,
                sessionNamespaces,
                map -> CertObjects.asksFor(map, CertObjects.INJECT_BUNDLE)
                        || CertObjects.asksFor(map, CertObjects.INJECT_TLS));
    }

    Subscription keep() {
        return configMaps.keep(this::reconcile);
    }

    void reviewAll() {
        configMaps.reviewAll();
    }

    private Optional<Duration> reconcile(ConfigMap map) {
        Map<String, String> data = new TreeMap<>(map.getData());
        if (CertObjects.asksFor(map, CertObjects.INJECT_TLS)) {
            profileFor.apply(map).ifPresent(profile -> data.putAll(ProfileInjection.into(map.getData(), profile)));
        }
        if (CertObjects.asksFor(map, CertObjects.INJECT_BUNDLE)) {
            authority.get().ifPresent(ca -> data.put(CertObjects.BUNDLE_ENTRY, ca.bundle()));
        }
        if (!data.equals(map.getData()) && configMaps.isServed(map)) {
            configMaps.observe(
                    client.resource(map.edit().withData(data).build()).update());
        }
        return Optional.empty();
    }
}
