package dev.podbroker.kubernetes;

import io.fabric8.kubernetes.api.model.PersistentVolumeClaimVolumeSource;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.stream.Stream;

/** Homes as claims. */
public final class ClaimStock {
    private ClaimStock() {}

    public static Stream<String> mountedBy(Pod pod) {
        return pod.getSpec().getVolumes().stream()
                .flatMap(volume -> Stream.ofNullable(volume.getPersistentVolumeClaim()))
                .map(PersistentVolumeClaimVolumeSource::getClaimName);
    }
}
