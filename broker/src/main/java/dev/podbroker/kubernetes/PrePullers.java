package dev.podbroker.kubernetes;

import dev.podbroker.catalog.App;
import dev.podbroker.settings.NodeSettings;
import dev.podbroker.store.Json;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EmptyDirVolumeSource;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.Toleration;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.apps.DaemonSetBuilder;
import java.util.List;
import java.util.stream.Stream;

/**
 * The DaemonSets that make kubelets pull apps' images, and keep them from collecting those again.
 *
 * <p>Each holds one image, so that a bad one affects no other. Nothing of the image runs: its container sleeps in a
 * static BusyBox that is copied in, so it needs no shell and cannot crash. Autoscalers do not count a DaemonSet's pods.
 */
record PrePullers(SessionObjects objects, NodeSettings settings) {
    static final String KIND = "pre-pull";

    private static final String VOLUME = "helper";
    private static final String FOLDER = "/.pod-broker";
    private static final String SLEEP = FOLDER + "/sleep";
    private static final Toleration ANY_TAINT = new Toleration("NoSchedule", null, "Exists", null, null);

    /** Tiers and apps that want the same image on the same nodes give equal objects. */
    List<DaemonSet> of(App app, List<String> pullSecrets) {
        return (app.tiers().isEmpty() ? Stream.of(TierFit.ANYWHERE) : app.tiers().stream())
                .map(tier -> new TierFit(tier, objects.defaults()).outline(app))
                .filter(this::isCovered)
                .flatMap(session -> imagesOf(session).map(image -> daemonSet(image, nodesOf(session), pullSecrets)))
                .distinct()
                .toList();
    }

    private boolean isCovered(PodSpec session) {
        return switch (settings.prePull()) {
            case NONE -> false;
            case TIERS -> hasOwnNodes(session);
            case ALL -> true;
        };
    }

    private static boolean hasOwnNodes(PodSpec session) {
        return session.getNodeSelector().containsKey(Names.TIER_LABEL);
    }

    private static Stream<String> imagesOf(PodSpec session) {
        return Stream.concat(session.getContainers().stream(), session.getInitContainers().stream())
                .filter(container -> !"Never".equals(container.getImagePullPolicy()))
                .map(Container::getImage)
                .filter(image -> image != null && !image.isBlank());
    }

    /** Admission gives sessions tolerations, for a runtime class or a GPU, that a DaemonSet would come too late for. */
    private static PodSpec nodesOf(PodSpec session) {
        PodSpec nodes = NodeHelpers.placedLike(session);
        if (hasOwnNodes(session)) {
            nodes.setTolerations(Stream.concat(
                            Stream.of(ANY_TAINT),
                            session.getTolerations().stream()
                                    .filter(each -> !ANY_TAINT.getEffect().equals(each.getEffect())))
                    .toList());
        }
        return nodes;
    }

    private DaemonSet daemonSet(String image, PodSpec nodes, List<String> pullSecrets) {
        ObjectMeta metadata = NodeHelpers.metadata(
                objects.broker(), KIND, image.substring(image.lastIndexOf('/') + 1), Json.digest(image, nodes));
        PodSpec spec = nodes.edit()
                .addNewVolume()
                .withName(VOLUME)
                .withEmptyDir(new EmptyDirVolumeSource())
                .endVolume()
                .withInitContainers(container("helper", settings.helperImage(), "cp", "/bin/busybox", SLEEP))
                .withContainers(container("image", image, SLEEP, Integer.toString(Integer.MAX_VALUE)))
                .build();
        return new DaemonSetBuilder()
                .withMetadata(metadata)
                .withNewSpec()
                .withSelector(NodeHelpers.selector(metadata))
                .withTemplate(NodeHelpers.template(metadata, spec, pullSecrets))
                .withRevisionHistoryLimit(0)
                .withNewUpdateStrategy()
                .withNewRollingUpdate()
                .withMaxUnavailable(new IntOrString("100%"))
                .endRollingUpdate()
                .endUpdateStrategy()
                .endSpec()
                .build();
    }

    private static Container container(String name, String image, String... command) {
        return NodeHelpers.container(name, image, command)
                // CUDA images ask NVIDIA's runtime for every GPU by this variable.
                .withEnv(new EnvVar("NVIDIA_VISIBLE_DEVICES", "void", null))
                .addNewVolumeMount()
                .withName(VOLUME)
                .withMountPath(FOLDER)
                .endVolumeMount()
                .withNewResources()
                .addToRequests("cpu", new Quantity("1m"))
                .addToRequests("memory", new Quantity("4Mi"))
                .addToLimits("memory", new Quantity("64Mi"))
                .endResources()
                .build();
    }
}
