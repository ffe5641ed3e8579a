package dev.podbroker.kubernetes;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.Cause;
import dev.podbroker.session.Instance;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Finds what only events tell about a pod: a pull under way, a volume that cannot be had, or a quiet eviction. */
public final class PodEvents {
    /** The latest event tells most, except for the notes that a provisioner repeats between its failures. */
    private static final Comparator<Event> LEAST_TELLING_FIRST = Comparator.<Event, Boolean>comparing(event ->
                    !Set.of("Provisioning", "ExternalProvisioning").contains(requireNonNullElse(event.getReason(), "")))
            .thenComparing(event -> Long.parseLong(event.getMetadata().getResourceVersion()));

    private final KubernetesClient client;

    public PodEvents(KubernetesClient client) {
        this.client = client;
    }

    Instance examine(Instance instance) {
        if (instance.state() != Instance.State.EXITED) {
            return whyPending(instance)
                    .map(cause -> instance.with(instance.state(), cause))
                    .orElse(instance);
        }
        // A pod that is evicted for its scratch disk, and ends with code 0 when told to, looks just like one that was
        // closed.
        String namespace = Names.namespace(instance);
        return ApiErrors.call(instance.sessionId(), () -> list(namespace, "involvedObject.uid", instance.uid()))
                .stream()
                .filter(event -> "Evicted".equals(event.getReason()))
                .findFirst()
                .map(event -> instance.with(Instance.State.LOST, PodReader.evicted(event.getMessage())))
                .orElse(instance);
    }

    private Optional<Cause> whyPending(Instance pending) {
        String namespace = Names.namespace(pending);
        String reason = pending.cause() == null ? "" : pending.cause().reason();
        try {
            return switch (reason) {
                case PodReader.PREPARING -> latest(namespace, "involvedObject.uid", pending.uid());
                // Where a volume is made only once a node is chosen, the pod itself says nothing meanwhile.
                case PodReader.WAITING_FOR_VOLUME, PodReader.SCHEDULING ->
                    latest(namespace, "involvedObject.name", Names.home(pending.sessionId()));
                default -> Optional.empty();
            };
        } catch (KubernetesClientException e) {
            return Optional.empty(); // The pod's own status still gives a cause, if a vaguer one.
        }
    }

    /** What the most telling event about an object says, if it names a cause. Blocks. */
    public Optional<Cause> latest(String namespace, String field, String value) {
        return list(namespace, field, value).stream()
                .filter(event ->
                        !"Scheduled".equals(event.getReason()) && !"WaitForFirstConsumer".equals(event.getReason()))
                .max(LEAST_TELLING_FIRST)
                .flatMap(PodEvents::causeOf);
    }

    private List<Event> list(String namespace, String field, String value) {
        return client.v1()
                .events()
                .inNamespace(namespace)
                .withField(field, value)
                .list()
                .getItems();
    }

    private static Optional<Cause> causeOf(Event event) {
        return Optional.ofNullable(
                switch (requireNonNullElse(event.getReason(), "")) {
                    case "Pulling" -> new Cause("PullingImage", event.getMessage() + ". A large one can take minutes.");
                    case "FailedMount",
                            "FailedAttachVolume",
                            "ProvisioningFailed",
                            "FailedBinding",
                            "Provisioning",
                            "ExternalProvisioning" ->
                        new Cause(PodReader.WAITING_FOR_VOLUME, "Waiting for a volume: " + event.getMessage());
                    case "FailedCreate" -> new Cause("PodRefused", "The pod cannot be created: " + event.getMessage());
                    case "FailedCreatePodSandBox" ->
                        new Cause("WaitingForNode", "The node cannot set the pod up: " + event.getMessage());
                    default -> null;
                });
    }
}
