package dev.podbroker.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podbroker.catalog.AppRules;
import dev.podbroker.catalog.Variables;
import dev.podbroker.session.TurnCredentials;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import java.time.Instant;
import java.util.Base64;
import java.util.stream.Stream;

/** Brings TURN credentials into a pod, as a second entry of its own Secret, which the kubelet keeps up to date. */
final class TurnVolume {
    private static final String NAME = "broker-turn";
    private static final String FOLDER = "/var/run/broker-turn";

    private TurnVolume() {}

    /** The pod's Secret with the file as it should be now. It names the pod, so it needs no user. */
    static Secret fill(Secret own, TurnCredentials turn, Instant now) {
        if (!turn.settings().enabled()) {
            return own;
        }
        String holder = own.getMetadata().getName().substring(AppRules.PRIVATE_SECRET_PREFIX.length());
        String file = Base64.getEncoder().encodeToString(turn.file(holder, now).getBytes(UTF_8));
        return own.edit().addToData(TurnCredentials.FILE_NAME, file).build();
    }

    /** Gives the file to every container, as a streamer is often a sidecar. */
    static void mount(PodSpec pod, String ownSecret) {
        pod.getVolumes()
                .add(new VolumeBuilder()
                        .withName(NAME)
                        .withNewSecret()
                        .withSecretName(ownSecret)
                        .addNewItem()
                        .withKey(TurnCredentials.FILE_NAME)
                        .withPath(TurnCredentials.FILE_NAME)
                        .endItem()
                        // The entry goes if TURN is turned off, and the pod stays.
                        .withOptional(true)
                        .endSecret()
                        .build());
        Stream.concat(pod.getInitContainers().stream(), pod.getContainers().stream())
                .forEach(container -> {
                    container
                            .getVolumeMounts()
                            .add(new VolumeMountBuilder()
                                    .withName(NAME)
                                    .withMountPath(FOLDER)
                                    .withReadOnly(true)
                                    .build());
                    // First, so that the app's own variables can refer to it.
                    container
                            .getEnv()
                            .add(0, new EnvVar(Variables.RTC_CONFIG, FOLDER + "/" + TurnCredentials.FILE_NAME, null));
                });
    }
}
