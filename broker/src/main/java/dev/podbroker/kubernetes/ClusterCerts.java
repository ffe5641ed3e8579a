package dev.podbroker.kubernetes;

import dev.podbroker.certs.CurrentProfile;
import dev.podbroker.certs.Expiries;
import dev.podbroker.certs.ProfileReader;
import dev.podbroker.certs.ProfileSource;
import dev.podbroker.settings.ServiceCaSettings;
import dev.podbroker.store.Json;
import dev.podbroker.store.StoreException;
import dev.podbroker.store.Subscription;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.KubernetesResourceList;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.FilterWatchListDeletable;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.net.HttpURLConnection;
import java.time.Clock;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a cluster adds to TLS: sources of the profile, the service CA, and injection into the objects that ask. */
public final class ClusterCerts {
    private static final ResourceDefinitionContext OPENSHIFT_API_SERVER = new ResourceDefinitionContext.Builder()
            .withGroup("config.openshift.io")
            .withVersion("v1")
            .withKind("APIServer")
            .withPlural("apiservers")
            .withNamespaced(false)
            .build();

    private final Api api;
    private final String namespace;

    ClusterCerts(Api api, String namespace) {
        this.api = api;
        this.namespace = namespace;
    }

    /** Call this before the back end starts. */
    public ProfileSource profileInConfigMap(String name) {
        Supplier<Optional<ConfigMap>> map = follow(
                ConfigMap.class,
                api.client().configMaps().inNamespace(namespace).withField("metadata.name", name));
        return new ProfileSource(
                "the ConfigMap " + name, () -> map.get().flatMap(found -> ProfileReader.ofEntries(found.getData())));
    }

    /** Call this before the back end starts. */
    public ProfileSource profileOfOpenShift() {
        Supplier<Optional<GenericKubernetesResource>> server = follow(
                GenericKubernetesResource.class,
                api.client().genericKubernetesResources(OPENSHIFT_API_SERVER).withField("metadata.name", "cluster"));
        return new ProfileSource(
                "OpenShift's APIServer cluster",
                () -> server.get()
                        .map(found -> Json.tree(found.getAdditionalProperties()).at("/spec/tlsSecurityProfile"))
                        .map(ProfileReader::ofSecurityProfile));
    }

    /**
     * Does the leader's work until the subscription is closed.
     *
     * @param sourceMap the ConfigMap from which the profile is read, if any, which is never written
     */
    public Subscription keep(
            ServiceCaSettings settings,
            CurrentProfile profile,
            @Nullable String sourceMap,
            Expiries expiries,
            Clock clock) {
        CaKeeper authority = new CaKeeper(api, namespace, settings.validity(), clock);
        ConfigMapInjector configMaps = new ConfigMapInjector(
                api,
                namespace,
                settings.sessionNamespaces(),
                authority::current,
                map -> profile.lastGood().filter(any -> !isNamed(map, sourceMap)));
        Subscription parts = profile.watch(configMaps::reviewAll)
                .and(authority.watch(configMaps::reviewAll))
                .and(configMaps.keep());
        if (settings.enabled()) {
            parts = parts.and(new ServingCerts(api, namespace, settings, authority, clock).keep());
            for (String name : settings.webhooks()) {
                parts = parts.and(new WebhookInjector(api, name, authority).keep());
            }
            parts = parts.and(expiries.add(authority::expiry)).and(authority.keep());
        }
        return parts;
    }

    private boolean isNamed(ConfigMap map, @Nullable String name) {
        return map.getMetadata().getNamespace().equals(namespace)
                && map.getMetadata().getName().equals(name);
    }

    /** Reads live until the mirror is filled, since listeners open before that. */
    private <T extends HasMetadata> Supplier<Optional<T>> follow(
            Class<T> type, FilterWatchListDeletable<T, ? extends KubernetesResourceList<T>, ?> selected) {
        Mirror<T, T> mirror = api.mirror(type, selected, object -> object);
        return () -> {
            try {
                return (mirror.synced().isDone()
                                ? mirror.all()
                                : selected.list().getItems())
                        .stream().findFirst();
            } catch (KubernetesClientException e) {
                throw new StoreException(
                        e.getCode() == HttpURLConnection.HTTP_NOT_FOUND
                                ? "this cluster has no such kind"
                                : ApiErrors.describe(e),
                        e);
            }
        };
    }
}
