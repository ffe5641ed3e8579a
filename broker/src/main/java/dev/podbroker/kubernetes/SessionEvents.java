package dev.podbroker.kubernetes;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.AppRules;
import dev.podbroker.crds.BrokerAppUserConfig;
import dev.podbroker.logs.SessionEvent;
import dev.podbroker.session.Session;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectReference;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Gathers the Events of a session, its pods and their claims. */
final class SessionEvents {
    /** Of a bundle that has more, the first are asked about. */
    private static final int MOST_OBJECTS = 12;

    private record About(String namespace, Map<String, String> fields) {
        static About named(String namespace, String kind, String name) {
            return new About(namespace, Map.of("involvedObject.kind", kind, "involvedObject.name", name));
        }
    }

    private final KubernetesClient client;
    private final String broker;

    SessionEvents(KubernetesClient client, String broker) {
        this.client = client;
        this.broker = broker;
    }

    /** A cold pod and a home are asked about by name, which finds the events of those that have gone too. */
    List<SessionEvent> of(Session session, List<Pod> pods) {
        Set<About> objects = new LinkedHashSet<>();
        objects.add(new About(
                broker, Map.of("involvedObject.uid", session.stored().metadata().getUid())));
        if (AppRules.isName(session.key().app())) {
            String own = Names.namespace(session.key().user());
            objects.add(About.named(own, "Pod", session.id()));
            objects.add(About.named(own, "PersistentVolumeClaim", Names.home(session.id())));
        }
        for (Pod pod : pods) {
            String namespace = pod.getMetadata().getNamespace();
            objects.add(About.named(namespace, "Pod", pod.getMetadata().getName()));
            ClaimStock.mountedBy(pod)
                    .forEach(claim -> objects.add(About.named(namespace, "PersistentVolumeClaim", claim)));
        }
        return objects.stream()
                .limit(MOST_OBJECTS)
                .flatMap(about -> list(about).stream())
                // Times are in whole seconds.
                .sorted(Comparator.comparing(SessionEvents::timeOf)
                        .thenComparing(
                                event -> Long.parseLong(event.getMetadata().getResourceVersion())))
                .map(SessionEvents::read)
                .toList();
    }

    private List<Event> list(About about) {
        return ApiErrors.call(
                "events",
                () -> client.v1()
                        .events()
                        .inNamespace(about.namespace())
                        .withFields(about.fields())
                        .list()
                        .getItems());
    }

    private static SessionEvent read(Event event) {
        ObjectReference object = event.getInvolvedObject();
        boolean ofSession = HasMetadata.getKind(BrokerAppUserConfig.class).equals(object.getKind());
        Integer count =
                event.getSeries() == null ? event.getCount() : event.getSeries().getCount();
        return new SessionEvent(
                timeOf(event),
                "Warning".equals(event.getType()),
                requireNonNullElse(event.getReason(), ""),
                requireNonNullElse(event.getMessage(), ""),
                ofSession ? "Session" : object.getKind() + "/" + object.getName(),
                requireNonNullElse(count, 1));
    }

    private static Instant timeOf(Event event) {
        return Optional.ofNullable(event.getSeries())
                .map(series -> series.getLastObservedTime().getTime())
                .or(() -> Optional.ofNullable(event.getLastTimestamp()))
                .flatMap(Session::parseTime)
                .orElseGet(() -> Instant.parse(event.getMetadata().getCreationTimestamp()))
                .truncatedTo(ChronoUnit.SECONDS);
    }
}
