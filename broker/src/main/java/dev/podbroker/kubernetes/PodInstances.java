package dev.podbroker.kubernetes;

import dev.podbroker.session.Instance;
import dev.podbroker.session.Instances;
import dev.podbroker.store.Subscription;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The pods of this broker's sessions, in every namespace. */
final class PodInstances implements Instances {
    private final KubernetesClient client;
    private final String broker;
    private final Mirror<Pod, Instance> pods;

    PodInstances(Api api, String broker) {
        this.client = api.client();
        this.broker = broker;
        this.pods = api.mirror(
                Pod.class, client.pods().inAnyNamespace().withLabel(Names.BROKER_LABEL, broker), PodReader::read);
    }

    @Override
    public Optional<Instance> find(String sessionId) {
        return pods.get(Names.namespaceOfSession(sessionId), sessionId);
    }

    @Override
    public Collection<Instance> all() {
        return pods.all();
    }

    @Override
    public Subscription watch(Consumer<String> changedSessionId) {
        return pods.watch(key -> changedSessionId.accept(key.name()));
    }

    @Override
    public boolean synced() {
        return pods.synced().isDone();
    }

    List<Instance> in(String namespace) {
        return pods.in(namespace);
    }

    Set<String> namespaces() {
        return pods.namespaces();
    }

    void observe(Pod pod) {
        pods.observe(pod);
    }

    /** Reads the session's pod past the cache. Another's pod of that name stays out of it, as no watch would remove it. */
    void refresh(String sessionId) {
        String namespace = Names.namespaceOfSession(sessionId);
        pods.refresh(namespace, sessionId, () -> {
            Pod pod = client.pods().inNamespace(namespace).withName(sessionId).get();
            return pod != null && broker.equals(Names.label(pod, Names.BROKER_LABEL)) ? pod : null;
        });
    }

    /** Reads a namespace's pods past the cache. */
    List<Instance> fetchIn(String namespace) {
        return client.pods().inNamespace(namespace).withLabel(Names.BROKER_LABEL, broker).list().getItems().stream()
                .flatMap(pod -> Stream.ofNullable(PodReader.read(pod)))
                .toList();
    }
}
