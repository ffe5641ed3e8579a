package dev.podbroker.kubernetes;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.Cause;
import dev.podbroker.session.Instance;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Comparator;
import java.util.Optional;

/** Finds what only events tell about a pending pod: a pull under way, or a volume that cannot be made or mounted. */
final class PodEvents {
    private static final Comparator<Event> OLDEST_FIRST =
            Comparator.comparing(event -> Long.parseLong(event.getMetadata().getResourceVersion()));

    private final KubernetesClient client;

    PodEvents(KubernetesClient client) {
        this.client = client;
    }

    Optional<Cause> explain(Instance pending) {
        String namespace = Names.namespaceOfSession(pending.sessionId());
        String reason = pending.cause() == null ? "" : pending.cause().reason();
        try {
            return switch (reason) {
                case PodReader.PREPARING -> latest(namespace, "involvedObject.uid", pending.uid());
                case PodReader.WAITING_FOR_VOLUME ->
                    latest(namespace, "involvedObject.name", Names.home(pending.sessionId()));
                default -> Optional.empty();
            };
        } catch (KubernetesClientException e) {
            return Optional.empty(); // The pod's own status still gives a cause, if a vaguer one.
        }
    }

    private Optional<Cause> latest(String namespace, String field, String value) {
        return client.v1().events().inNamespace(namespace).withField(field, value).list().getItems().stream()
                .filter(event -> !"Scheduled".equals(event.getReason()))
                .max(OLDEST_FIRST)
                .flatMap(PodEvents::causeOf);
    }

    private static Optional<Cause> causeOf(Event event) {
        return Optional.ofNullable(
                switch (requireNonNullElse(event.getReason(), "")) {
                    case "Pulling" -> new Cause("PullingImage", event.getMessage() + ". A large one can take minutes.");
                    case "FailedMount", "FailedAttachVolume", "ProvisioningFailed", "FailedBinding" ->
                        new Cause(PodReader.WAITING_FOR_VOLUME, "Waiting for a volume: " + event.getMessage());
                    case "FailedCreatePodSandBox" ->
                        new Cause("WaitingForNode", "The node cannot set the pod up: " + event.getMessage());
                    default -> null;
                });
    }
}
