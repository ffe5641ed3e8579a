package dev.podbroker.kubernetes;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.AppRules;
import dev.podbroker.catalog.Cause;
import dev.podbroker.settings.TurnSettings;
import dev.podbroker.store.Subscription;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Secret;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The Secrets and ConfigMaps of the broker's namespace that may be copied beside a pod. */
public final class Supplies {
    private static final String PULL_SECRET = "kubernetes.io/dockerconfigjson";
    private static final String ACCOUNT_TOKEN = "kubernetes.io/service-account-token";

    private final String broker;
    private final KubernetesStore store;
    private final TurnSettings turn;
    private final Mirror<Secret, Secret> secrets;

    Supplies(Api api, String broker, KubernetesStore store, TurnSettings turn) {
        this.broker = broker;
        this.store = store;
        this.turn = turn;
        this.secrets = api.mirror(
                Secret.class,
                api.client()
                        .secrets()
                        .inNamespace(broker)
                        .withoutField("type", "helm.sh/release.v1")
                        .withoutField("type", SavedLogs.TYPE),
                secret -> secret);
    }

    /** Empty for the broker's own Secrets, and for any that holds the TURN server's secret, whatever an app says. */
    Optional<Secret> secret(String name) {
        return secrets.get(broker, name)
                .filter(secret ->
                        !name.startsWith(AppRules.PRIVATE_SECRET_PREFIX) && !ACCOUNT_TOKEN.equals(secret.getType()))
                .filter(secret -> !revealsTurnSecret(decoded(secret.getData())));
    }

    Optional<ConfigMap> configMap(String name) {
        return store.wholeConfigMap(name)
                .filter(map -> !revealsTurnSecret(map.getData().values().stream())
                        && !revealsTurnSecret(decoded(map.getBinaryData())));
    }

    public List<Secret> pullSecrets() {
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
                        "spec.provides: missing from " + broker + ", the broker's own, or holding the TURN secret: "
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

    /** By content, since the admin names the objects that hold the secret, the server's own configuration among them. */
    private boolean revealsTurnSecret(Stream<String> values) {
        return turn.enabled() && values.anyMatch(turn::isRevealedBy);
    }

    private static Stream<String> decoded(Map<String, String> data) {
        return data.values().stream()
                .map(value -> new String(Base64.getDecoder().decode(value), StandardCharsets.UTF_8));
    }
}
