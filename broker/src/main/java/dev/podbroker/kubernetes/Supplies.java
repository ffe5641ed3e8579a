package dev.podbroker.kubernetes;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.AppRules;
import dev.podbroker.catalog.Cause;
import dev.podbroker.store.Subscription;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The Secrets and ConfigMaps of the broker's namespace that may be copied beside a pod. */
final class Supplies {
    private static final String PULL_SECRET = "kubernetes.io/dockerconfigjson";
    private static final String ACCOUNT_TOKEN = "kubernetes.io/service-account-token";

    private final String broker;
    private final KubernetesStore store;
    private final Mirror<Secret, Secret> secrets;

    Supplies(Api api, String broker, KubernetesStore store) {
        this.broker = broker;
        this.store = store;
        this.secrets = api.mirror(
                Secret.class,
                api.client().secrets().inNamespace(broker).withoutField("type", "helm.sh/release.v1"),
                secret -> secret);
    }

    /** Empty for the broker's own Secrets, whatever an app says. */
    Optional<Secret> secret(String name) {
        return secrets.get(broker, name)
                .filter(secret ->
                        !name.startsWith(AppRules.PRIVATE_SECRET_PREFIX) && !ACCOUNT_TOKEN.equals(secret.getType()));
    }

    Optional<ConfigMap> configMap(String name) {
        return store.wholeConfigMap(name);
    }

    List<Secret> pullSecrets() {
        return secrets.all().stream()
                .filter(secret -> PULL_SECRET.equals(secret.getType()))
                .flatMap(secret -> secret(secret.getMetadata().getName()).stream())
                .toList();
    }

    /** What the app provides and cannot be given. */
    Optional<Cause> lacking(App app) {
        List<String> lacking = Stream.concat(
                        app.providedSecrets().stream()
                                .filter(name -> secret(name).isEmpty())
                                .map(name -> "Secret " + name),
                        app.providedConfigMaps().stream()
                                .filter(name -> configMap(name).isEmpty())
                                .map(name -> "ConfigMap " + name))
                .toList();
        return lacking.isEmpty()
                ? Optional.empty()
                : Optional.of(new Cause(
                        "ProvidedObjectMissing",
                        "spec.provides: missing from " + broker + ", or the broker's own: "
                                + String.join(", ", lacking)));
    }

    Subscription watch(Runnable changed) {
        Subscription ofSecrets = secrets.watch(key -> changed.run());
        Subscription ofConfigMaps = store.watchConfigMaps(name -> changed.run());
        return () -> {
            ofSecrets.close();
            ofConfigMaps.close();
        };
    }
}
