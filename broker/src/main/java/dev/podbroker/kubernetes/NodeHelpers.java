package dev.podbroker.kubernetes;

import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpecBuilder;
import io.fabric8.kubernetes.api.model.scheduling.v1.PriorityClass;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What the pods that ready nodes have in common. They run in the broker's namespace, with no right of any kind. */
public final class NodeHelpers {
    /** Says what an object is for: {@code pre-pull} or {@code placeholder}. */
    static final String KIND_LABEL = "app.broker/node-helper";

    /** On a pod, the name of its DaemonSet or Deployment. */
    static final String OWNER_LABEL = "app.broker/helper-of";

    private static final String PRIORITY_CLASS = "pod-broker-node-helper";
    /** Below every session, and the lowest for which the cluster autoscaler still adds nodes. */
    private static final int PRIORITY = -10;

    private static final long NOBODY = 65534;
    private static final int LONGEST_HINT = 30;

    private NodeHelpers() {}

    /** Belongs to the whole cluster, so it is installed with the CRDs. */
    public static PriorityClass priorityClass() {
        PriorityClass priority = new PriorityClass();
        priority.setMetadata(new ObjectMetaBuilder().withName(PRIORITY_CLASS).build());
        priority.setDescription("Pod Broker's placeholder and pre-pulling pods, which give way to any other.");
        priority.setValue(PRIORITY);
        priority.setPreemptionPolicy("Never");
        return priority;
    }

    /** A name that is unique by {@code digest}, and readable by {@code hint}. */
    static ObjectMeta metadata(String broker, String kind, String hint, String digest) {
        String words = hint.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
        String name = kind + "-" + words.substring(0, Math.min(LONGEST_HINT, words.length())) + "-" + digest;
        ObjectMeta metadata = Names.metadata(broker, broker, name);
        metadata.getLabels().put(KIND_LABEL, kind);
        return metadata;
    }

    static LabelSelector selector(ObjectMeta owner) {
        return SessionObjects.selector(Map.of(OWNER_LABEL, owner.getName()));
    }

    /** Without the broker's own labels, by which gateways would cache these pods and users' namespaces admit them. */
    static PodTemplateSpec template(ObjectMeta owner, PodSpec spec, List<String> pullSecrets) {
        return new PodTemplateSpecBuilder()
                .withNewMetadata()
                .addToLabels(KIND_LABEL, owner.getLabels().get(KIND_LABEL))
                .addToLabels(OWNER_LABEL, owner.getName())
                .endMetadata()
                .withNewSpecLike(spec)
                .withPriorityClassName(PRIORITY_CLASS)
                .withAutomountServiceAccountToken(false)
                .withEnableServiceLinks(false)
                // With none, the room would be given away while the node still counts it as taken.
                .withTerminationGracePeriodSeconds(1L)
                .withImagePullSecrets(
                        pullSecrets.stream().map(LocalObjectReference::new).toList())
                .withNewSecurityContext()
                .withRunAsNonRoot(true)
                .withRunAsUser(NOBODY)
                .withRunAsGroup(NOBODY)
                .withNewSeccompProfile()
                .withType("RuntimeDefault")
                .endSeccompProfile()
                .endSecurityContext()
                .endSpec()
                .build();
    }

    static ContainerBuilder container(String name, String image, String... command) {
        return new ContainerBuilder()
                .withName(name)
                .withImage(image)
                .withImagePullPolicy("IfNotPresent")
                .withCommand(command)
                .withWorkingDir("/") // The image's own may be closed to this user.
                .withNewSecurityContext()
                .withAllowPrivilegeEscalation(false)
                .withReadOnlyRootFilesystem(true)
                .withNewCapabilities()
                .withDrop("ALL")
                .endCapabilities()
                .endSecurityContext();
    }

    /** A pod without containers that is bound to the session's nodes. Its affinity to other pods is left out. */
    static PodSpec placedLike(PodSpec session) {
        PodSpec spec = new PodSpec();
        spec.setNodeSelector(session.getNodeSelector());
        spec.setTolerations(session.getTolerations());
        if (session.getAffinity() != null && session.getAffinity().getNodeAffinity() != null) {
            spec.setAffinity(new Affinity(session.getAffinity().getNodeAffinity(), null, null));
        }
        return spec;
    }
}
