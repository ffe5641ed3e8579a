package dev.podbroker.doctor;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.App;
import io.fabric8.kubernetes.api.model.storage.StorageClass;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Whether a home can be had for each app that wants one. */
record StorageCheck(Installation installation) implements Check {
    private static final String DEFAULT_MARK = "storageclass.kubernetes.io/is-default-class";
    private static final String MARK_ONE = "Run `kubectl annotate storageclass NAME " + DEFAULT_MARK + "=true`";

    @Override
    public void run(Consumer<Diagnosis> report) {
        List<StorageClass> classes =
                installation.client().storage().v1().storageClasses().list().getItems();
        // Of several defaults, Kubernetes takes the newest.
        Optional<StorageClass> usual = classes.stream()
                .filter(each ->
                        "true".equals(each.getMetadata().getAnnotations().get(DEFAULT_MARK)))
                .max(Comparator.comparing(each -> each.getMetadata().getCreationTimestamp()));
        List<App> apps = installation.apps().stream()
                .filter(app -> app.spec().home != null)
                .toList();
        if (apps.isEmpty()) {
            report.accept(usual.map(each -> judge("Homes", each))
                    .orElse(Diagnosis.warning(
                            "There is no default storage class. No app has a home yet.", MARK_ONE + ".")));
        }
        for (App app : apps) {
            String subject = "Homes of " + app.name();
            String named = requireNonNull(app.spec().home).storageClassName;
            Optional<StorageClass> used = named == null
                    ? usual
                    : classes.stream()
                            .filter(each -> each.getMetadata().getName().equals(named))
                            .findFirst();
            report.accept(
                    used.map(each -> judge(subject, each)).orElseGet(() -> withoutClass(subject, named, classes)));
        }
    }

    private Diagnosis judge(String subject, StorageClass used) {
        String name = used.getMetadata().getName();
        if ("kubernetes.io/no-provisioner".equals(used.getProvisioner())) {
            return byHand(subject, name)
                    .orElse(Diagnosis.failure(
                            subject + " use the class " + name + ", which makes no volumes, and none is free.",
                            "Create PersistentVolumes of that class, or use a class that has a provisioner."));
        }
        if (!"WaitForFirstConsumer".equals(used.getVolumeBindingMode()) && zones() > 1) {
            return Diagnosis.warning(
                    subject + " use the class " + name + ", which picks a zone before the pod has a node.",
                    "Unless its volumes span zones, use a class with volumeBindingMode: WaitForFirstConsumer.");
        }
        return Diagnosis.ok(subject + " use the class " + name
                + (Boolean.TRUE.equals(used.getAllowVolumeExpansion()) ? "." : ", in which they cannot grow."));
    }

    private Diagnosis withoutClass(String subject, @Nullable String named, List<StorageClass> classes) {
        String others = classes.isEmpty()
                ? " The cluster has no class at all, so install a volume provisioner first."
                : " The cluster has: "
                        + classes.stream()
                                .map(each -> each.getMetadata().getName())
                                .collect(Collectors.joining(", ")) + ".";
        return byHand(subject, requireNonNullElse(named, ""))
                .orElse(
                        named == null
                                ? Diagnosis.failure(
                                        subject + " need a default storage class, and there is none.",
                                        MARK_ONE + ", or set home.storageClassName." + others)
                                : Diagnosis.failure(
                                        subject + " need the storage class '" + named + "', which does not exist.",
                                        "Create it, or change home.storageClassName." + others));
    }

    private Optional<Diagnosis> byHand(String subject, String className) {
        long free = installation.client().persistentVolumes().list().getItems().stream()
                .filter(volume ->
                        className.equals(requireNonNullElse(volume.getSpec().getStorageClassName(), "")))
                .filter(volume -> volume.getSpec().getClaimRef() == null)
                .count();
        return free == 0
                ? Optional.empty()
                : Optional.of(Diagnosis.warning(
                        subject + " rest on volumes that are made by hand, of which " + free + " are free.",
                        "Keep one free for each new session, or use a class that has a provisioner."));
    }

    private long zones() {
        return installation.client().nodes().list().getItems().stream()
                .flatMap(
                        node -> Stream.ofNullable(node.getMetadata().getLabels().get("topology.kubernetes.io/zone")))
                .distinct()
                .count();
    }
}
