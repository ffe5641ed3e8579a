package dev.podbroker.kubernetes;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.ShutdownHooks;
import dev.podbroker.catalog.Variables;
import dev.podbroker.crds.AppContainer;
import dev.podbroker.crds.Home;
import dev.podbroker.session.Launch;
import dev.podbroker.session.Stamp;
import dev.podbroker.store.Json;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerPortBuilder;
import io.fabric8.kubernetes.api.model.EmptyDirVolumeSource;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarSource;
import io.fabric8.kubernetes.api.model.HTTPGetAction;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaimVolumeSource;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSecurityContext;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Probe;
import io.fabric8.kubernetes.api.model.SeccompProfileBuilder;
import io.fabric8.kubernetes.api.model.SecretKeySelectorBuilder;
import io.fabric8.kubernetes.api.model.SecurityContext;
import io.fabric8.kubernetes.api.model.TCPSocketAction;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.util.List;

/** Builds the pod of a session: safe defaults, the tier, and the app's podTemplate over both. */
final class SessionPod {
    private static final String DEFAULT_HOME = "/home/user";
    private static final long GRACE_SECONDS = 10;

    private final SessionObjects objects;
    private final Launch launch;
    private final AppContainer container;
    private final TierFit fit;
    private final Launch.Place place;
    private final Stamp stamp;

    SessionPod(SessionObjects objects, Launch launch) {
        this.objects = objects;
        this.launch = launch;
        this.container = launch.app().container();
        this.fit = new TierFit(requireNonNullElse(launch.options().tier(), TierFit.ANYWHERE), objects.defaults());
        Home home = launch.app().spec().home;
        this.place = new Launch.Place(
                "0.0.0.0",
                requireNonNull(container.port),
                home == null ? null : requireNonNullElse(home.mountPath, DEFAULT_HOME),
                "/app",
                objects.defaults().api().urlIn(objects.broker()));
        this.stamp = launch.stamp(place);
    }

    /** Whether the kubelet's readiness probe asks what ours does. It is given no headers, as they may hold the secret. */
    static boolean kubeletCanProbe(Stamp.Serving serving) {
        return serving.readinessPath() == null || serving.headers().isEmpty();
    }

    Pod build(List<String> pullSecrets) {
        Pod pod = withTemplate(generated(pullSecrets));
        pod.getSpec().getInitContainers().forEach(SessionPod::harden);
        pod.getSpec().getContainers().forEach(SessionPod::harden);
        if (objects.turn().offeredTo(launch.app().spec())) {
            TurnVolume.mount(pod.getSpec(), Names.instanceSecret(launch.name(), launch.nonce()));
        }
        PreStopHooks.addTo(pod.getSpec(), ShutdownHooks.of(launch.app().spec()));
        pod.setMetadata(ownMetadata(requireNonNullElse(pod.getMetadata(), new ObjectMeta())));
        return pod;
    }

    private Pod withTemplate(Pod pod) {
        Object template = launch.app().spec().podTemplate;
        return template == null
                ? pod
                : Json.convert(StrategicMerge.merge(Json.tree(pod), Json.tree(template)), Pod.class);
    }

    /** A template may add labels and annotations, but cannot move the pod or change what it is known by. */
    private ObjectMeta ownMetadata(ObjectMeta merged) {
        ObjectMeta metadata = Names.podMetadata(objects.broker(), launch);
        metadata.getAnnotations().put(Names.STAMP_ANNOTATION, Json.text(stamp));
        merged.getLabels().forEach(metadata.getLabels()::putIfAbsent);
        merged.getAnnotations().forEach(metadata.getAnnotations()::putIfAbsent);
        return metadata;
    }

    private Pod generated(List<String> pullSecrets) {
        PodSpec spec = new PodSpec();
        spec.setAutomountServiceAccountToken(false);
        spec.setEnableServiceLinks(false);
        // A crash is the user's to see, and not something to hide behind a restart.
        spec.setRestartPolicy("Never");
        spec.setTerminationGracePeriodSeconds(GRACE_SECONDS);
        spec.setSecurityContext(podSecurity());
        spec.setImagePullSecrets(
                pullSecrets.stream().map(LocalObjectReference::new).toList());
        spec.setContainers(List.of(appContainer()));
        fit.schedule(spec);
        mountVolumes(spec);

        Pod pod = new Pod();
        pod.setMetadata(new ObjectMeta());
        pod.getMetadata().getAnnotations().put("cluster-autoscaler.kubernetes.io/safe-to-evict", "false");
        pod.getMetadata().getAnnotations().put("karpenter.sh/do-not-disrupt", "true");
        pod.setSpec(spec);
        return pod;
    }

    private PodSecurityContext podSecurity() {
        PodSecurityContext security = new PodSecurityContext();
        security.setSeccompProfile(
                new SeccompProfileBuilder().withType("RuntimeDefault").build());
        if (place.home() != null) {
            security.setFsGroup(objects.defaults().fsGroup());
            security.setFsGroupChangePolicy("OnRootMismatch"); // Or every start would walk the whole home.
        }
        return security;
    }

    private Container appContainer() {
        Container app = new Container();
        app.setName(Names.APP_CONTAINER);
        app.setImage(launch.options().image(requireNonNull(launch.app().spec().defaultRepo)));
        app.setCommand(container.command);
        app.setArgs(container.args);
        app.setPorts(List.of(
                new ContainerPortBuilder().withContainerPort(place.port()).build()));
        app.setResources(fit.resources());
        app.setReadinessProbe(readinessProbe());
        app.getEnv().add(secretVariable());
        launch.environment(place).forEach((name, template) -> app.getEnv().add(new EnvVar(name, template, null)));
        return app;
    }

    /** From a Secret, so that the right to read pods does not give it away. */
    private EnvVar secretVariable() {
        EnvVarSource source = new EnvVarSource();
        source.setSecretKeyRef(new SecretKeySelectorBuilder()
                .withName(Names.instanceSecret(launch.name(), launch.nonce()))
                .withKey(Variables.SECRET)
                .build());
        return new EnvVar(Variables.SECRET, null, source);
    }

    private Probe readinessProbe() {
        Stamp.Serving serving = stamp.serving();
        Probe probe = new Probe();
        probe.setPeriodSeconds(5);
        // A probe at once would end in a warning for most apps, and in a write that competes with the launch for the
        // rest.
        probe.setInitialDelaySeconds(2);
        if (serving.readinessPath() != null && kubeletCanProbe(serving)) {
            probe.setHttpGet(new HTTPGetAction());
            probe.getHttpGet().setPort(new IntOrString(serving.port()));
            probe.getHttpGet().setPath(serving.basePath() + serving.readinessPath());
        } else {
            probe.setTcpSocket(new TCPSocketAction(null, new IntOrString(serving.port())));
        }
        return probe;
    }

    private void mountVolumes(PodSpec spec) {
        if (place.home() != null) {
            Volume home = mount(spec, "home", place.home());
            home.setPersistentVolumeClaim(new PersistentVolumeClaimVolumeSource(Names.home(launch.name()), null));
        }
        if (container.shmSize != null) {
            Volume shm = mount(spec, "shm", "/dev/shm");
            shm.setEmptyDir(new EmptyDirVolumeSource());
            shm.getEmptyDir().setMedium("Memory");
            shm.getEmptyDir().setSizeLimit(container.shmSize);
        }
    }

    private static Volume mount(PodSpec spec, String name, String path) {
        VolumeMount mount = new VolumeMount();
        mount.setName(name);
        mount.setMountPath(path);
        spec.getContainers().get(0).getVolumeMounts().add(mount);
        Volume volume = new Volume();
        volume.setName(name);
        spec.getVolumes().add(volume);
        return volume;
    }

    /** Sidecars get the defaults too, unless the template says otherwise or asks for what Kubernetes cannot combine. */
    private static void harden(Container each) {
        SecurityContext security = requireNonNullElse(each.getSecurityContext(), new SecurityContext());
        boolean privileged = Boolean.TRUE.equals(security.getPrivileged())
                || (security.getCapabilities() != null
                        && security.getCapabilities().getAdd().contains("CAP_SYS_ADMIN"));
        if (security.getAllowPrivilegeEscalation() == null && !privileged) {
            security.setAllowPrivilegeEscalation(false);
        }
        each.setSecurityContext(security);
        // Puts the last log lines of a crash into the pod's status.
        each.setTerminationMessagePolicy(
                requireNonNullElse(each.getTerminationMessagePolicy(), "FallbackToLogsOnError"));
    }
}
