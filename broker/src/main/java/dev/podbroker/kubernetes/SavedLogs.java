package dev.podbroker.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podbroker.catalog.AppRules;
import dev.podbroker.crds.BrokerAppUserConfig;
import dev.podbroker.logs.SavedLog;
import dev.podbroker.session.Session;
import dev.podbroker.store.Json;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The log of each session's last failed run. It is a Secret, so that gateways cannot read it and no app can provide it, and
 * the session owns it, so that it goes with that.
 */
final class SavedLogs {
    static final String TYPE = "app.broker/log";
    private static final String ENTRY = "log.json";

    private final KubernetesClient client;
    private final String broker;

    SavedLogs(KubernetesClient client, String broker) {
        this.client = client;
        this.broker = broker;
    }

    Optional<SavedLog> of(Session session) {
        Secret secret = ApiErrors.call(
                        session.id(),
                        () -> Optional.ofNullable(client.secrets()
                                .inNamespace(broker)
                                .withName(nameOf(session))
                                .get()))
                .orElse(null);
        String entry = secret == null ? null : secret.getData().get(ENTRY);
        return Optional.ofNullable(entry)
                .map(encoded -> Json.parse(new String(Base64.getDecoder().decode(encoded), UTF_8), SavedLog.class));
    }

    void put(Session session, SavedLog log) {
        OwnerReference owner = new OwnerReference();
        owner.setApiVersion(HasMetadata.getApiVersion(BrokerAppUserConfig.class));
        owner.setKind(HasMetadata.getKind(BrokerAppUserConfig.class));
        owner.setName(session.stored().name());
        owner.setUid(session.stored().metadata().getUid());

        Secret secret = new Secret();
        secret.setMetadata(Names.metadata(broker, broker, nameOf(session)));
        secret.getMetadata().setOwnerReferences(List.of(owner));
        secret.setType(TYPE);
        secret.setData(
                Map.of(ENTRY, Base64.getEncoder().encodeToString(Json.text(log).getBytes(UTF_8))));
        ApiErrors.run(session.id(), () -> client.resource(secret).createOr(existing -> existing.update()));
    }

    /** By the object's UID, so that a later session of the same id does not find its forerunner's. */
    private static String nameOf(Session session) {
        return AppRules.PRIVATE_SECRET_PREFIX + "log-"
                + session.stored().metadata().getUid();
    }
}
