package dev.podbroker.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.Variables;
import dev.podbroker.identity.User;
import dev.podbroker.session.Launch;
import dev.podbroker.session.SessionKey;
import dev.podbroker.session.TurnCredentials;
import dev.podbroker.settings.BrokerSettings;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaimBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyIngressRule;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPeer;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The objects of a session, as pure functions of a launch and the settings. */
public record SessionObjects(String broker, BrokerSettings.Pods defaults, TurnCredentials turn) {
    private static final Quantity DEFAULT_HOME_SIZE = new Quantity("10Gi");

    public SessionObjects(String broker, BrokerSettings.Pods defaults) {
        this(broker, defaults, TurnCredentials.OFF);
    }

    /** In the order of their creation, without the Secrets and ConfigMaps that stand beside the pod. */
    public List<HasMetadata> all(Launch launch) {
        List<HasMetadata> objects = new ArrayList<>();
        objects.add(namespace(requireNonNull(launch.key()).user()));
        objects.add(networkPolicy(Names.namespace(launch)));
        objects.add(egressPolicy(launch));
        home(launch).ifPresent(objects::add);
        objects.add(pod(launch, List.of()));
        return objects;
    }

    Namespace namespace(User user) {
        Namespace namespace = new Namespace();
        namespace.setMetadata(Names.metadata(broker, null, Names.namespace(user)));
        namespace.getMetadata().getAnnotations().put(Names.USER_ANNOTATION, user.address());
        return namespace;
    }

    /** Admits the broker's pods and nothing else, not even the other pods of the user or pool. */
    NetworkPolicy networkPolicy(String namespace) {
        NetworkPolicyIngressRule fromBroker = new NetworkPolicyIngressRule();
        fromBroker.setFrom(List.of(brokerPods()));
        NetworkPolicySpec spec = new NetworkPolicySpec();
        spec.setPodSelector(new LabelSelector());
        spec.setPolicyTypes(List.of("Ingress"));
        spec.setIngress(List.of(fromBroker));
        NetworkPolicy policy = new NetworkPolicy();
        policy.setMetadata(Names.metadata(broker, namespace, Names.NETWORK_POLICY));
        policy.setSpec(spec);
        return policy;
    }

    public NetworkPolicyPeer brokerPods() {
        NetworkPolicyPeer brokerPods = new NetworkPolicyPeer();
        brokerPods.setNamespaceSelector(selector(Map.of(Names.NAMESPACE_LABEL, broker)));
        brokerPods.setPodSelector(selector(Map.of(Names.APP_LABEL, Names.BROKER_NAME)));
        return brokerPods;
    }

    NetworkPolicy egressPolicy(Launch launch) {
        return EgressPolicy.of(
                this, Names.namespace(launch), launch.app().name(), launch.app().spec());
    }

    /** The claim has no owner, so that nothing but an explicit request deletes it. */
    Optional<PersistentVolumeClaim> home(Launch launch) {
        return Optional.ofNullable(launch.app().spec().home)
                .map(home -> new PersistentVolumeClaimBuilder()
                        .withMetadata(
                                Names.sessionMetadata(broker, requireNonNull(launch.key()), Names.home(launch.name())))
                        .editMetadata()
                        // The id holds only a digest of the name, and the claim may outlive the session's resource.
                        .addToAnnotations(sessionName(launch.key()))
                        .endMetadata()
                        .withNewSpec()
                        .withAccessModes("ReadWriteOnce")
                        .withStorageClassName(home.storageClassName)
                        .withNewResources()
                        .addToRequests("storage", requireNonNullElse(home.size, DEFAULT_HOME_SIZE))
                        .endResources()
                        .endSpec()
                        .build());
    }

    private static Map<String, String> sessionName(SessionKey key) {
        return key.name() == null ? Map.of() : Map.of(Names.SESSION_NAME_ANNOTATION, key.name());
    }

    Pod pod(Launch launch, List<String> pullSecrets) {
        return new SessionPod(this, launch).build(pullSecrets);
    }

    Secret instanceSecret(String namespace, String pod, String nonce, String value) {
        Secret secret = new Secret();
        secret.setMetadata(companion(namespace, Names.instanceSecret(pod, nonce)));
        secret.setType("Opaque");
        secret.setData(Map.of(Variables.SECRET, Base64.getEncoder().encodeToString(value.getBytes(UTF_8))));
        return secret;
    }

    Secret copy(Secret source, String namespace) {
        Secret copy = new Secret();
        copy.setMetadata(companion(namespace, source.getMetadata().getName()));
        copy.setType(source.getType());
        copy.setData(source.getData());
        return copy;
    }

    ConfigMap copy(ConfigMap source, String namespace) {
        ConfigMap copy = new ConfigMap();
        copy.setMetadata(companion(namespace, source.getMetadata().getName()));
        copy.setData(source.getData());
        copy.setBinaryData(source.getBinaryData());
        return copy;
    }

    private ObjectMeta companion(String namespace, String name) {
        ObjectMeta metadata = Names.metadata(broker, namespace, name);
        metadata.getLabels().put(Names.COMPANION_LABEL, "true");
        return metadata;
    }

    static LabelSelector selector(Map<String, String> labels) {
        LabelSelector selector = new LabelSelector();
        selector.setMatchLabels(labels);
        return selector;
    }
}
