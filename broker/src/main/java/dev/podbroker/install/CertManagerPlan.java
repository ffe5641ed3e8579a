package dev.podbroker.install;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides what becomes of a cluster's cert-manager: installed, upgraded, mended or left alone. */
final class CertManagerPlan {
    private final Items items;
    private final Release release;
    private final Version pinned;
    private final CertManagerOptions options;

    CertManagerPlan(Items items, Release release, CertManagerOptions options) {
        this.items = items;
        this.release = release;
        this.pinned = release.certManager();
        this.options = options;
    }

    List<Step> steps() {
        FoundCertManager found = FoundCertManager.in(items);
        if (!found.strangers().isEmpty()) {
            return leaveAlone(found);
        }
        Version installed = found.version().orElse(null);
        if (installed != null && pinned.isBefore(installed)) {
            return List.of(Step.note("cert-manager " + installed + " is later than the " + pinned
                    + " that this release pins, and stays as it is"));
        }
        List<Item> wanted;
        try {
            wanted = manifest();
        } catch (IOException e) {
            String fault = "cannot download " + release.certManagerUrl() + ": " + e;
            if (pinned.equals(installed)) {
                return List.of(Step.warning("cert-manager " + pinned + " stays as it is, unchecked: " + fault));
            }
            throw new InstallException(fault + "; give a copy with --cert-manager-manifest", e);
        }
        List<Step> changes = new CertManagerChanges(items).plan(wanted);
        List<Step> steps = new ArrayList<>(List.of(Step.note(decision(installed, changes.isEmpty()))));
        if (installed != null && installed.isFarBehind(pinned)) {
            steps.add(Step.warning("this skips a minor release of cert-manager; read the upgrade notes of each"));
        }
        steps.addAll(changes);
        steps.add(rollout(wanted));
        return steps;
    }

    private String decision(@Nullable Version installed, boolean unchanged) {
        if (installed == null) {
            return "cert-manager is absent, and " + pinned + " is to be installed";
        }
        if (installed.isBefore(pinned)) {
            return "cert-manager " + installed + " is to be upgraded to " + pinned;
        }
        return "cert-manager " + pinned
                + (unchanged ? " is up to date" : " differs from its manifest, and is to be mended");
    }

    private List<Step> leaveAlone(FoundCertManager found) {
        for (Item part : found.parts()) {
            if (part.kind().equals(Kind.CRD) && !CrdUpgrade.serves(part, "v1")) {
                throw new InstallException(
                        "someone else's cert-manager is too old to use, as " + part.title() + " has no v1; upgrade it");
            }
        }
        String name = "cert-manager " + found.version().map(Version::toString).orElse("of an unknown version");
        List<Step> steps = new ArrayList<>(List.of(Step.note(
                name + " is someone else's, as " + found.strangers().get(0).title() + " shows, and stays as it is")));
        if (found.version().filter(version -> version.isFarBehind(pinned)).isPresent()) {
            steps.add(Step.warning(name + " is too old: this release is made for " + pinned
                    + ", or the minor release before it. Its owner should upgrade it"));
        }
        if (!found.hasController()) {
            steps.add(Step.warning("cert-manager's CRDs are there, but no Deployment of it was found"));
        }
        return steps;
    }

    private List<Item> manifest() throws IOException {
        Path file = options.manifest();
        String origin = String.valueOf(file == null ? release.certManagerUrl() : file);
        String text = file == null ? ManifestSource.download(release) : ManifestSource.read(file);
        return new CertManagerManifest(origin, pinned, options.registry()).parse(text);
    }

    /** Or else the pods of the old version might be the ones that pass the probe. */
    private Step rollout(List<Item> wanted) {
        List<Item> deployments = wanted.stream()
                .filter(item -> item.kind().equals(Kind.DEPLOYMENT))
                .toList();
        return Step.Verb.AWAIT.of(
                "cert-manager's pods",
                () -> Patience.await(
                        options.timeout(),
                        "cert-manager did not roll out",
                        () -> deployments.stream()
                                .filter(one -> items.find(one)
                                        .filter(CertManagerPlan::isRolledOut)
                                        .isEmpty())
                                .findFirst()
                                .map(one -> "the new pods of " + one.title() + " are not ready")));
    }

    private static boolean isRolledOut(Item deployment) {
        int replicas = deployment.at("/spec/replicas").asInt(1);
        return deployment.at("/status/observedGeneration").asLong(0)
                        >= deployment.object().getMetadata().getGeneration()
                && Stream.of("replicas", "updatedReplicas", "availableReplicas")
                        .allMatch(count -> deployment.at("/status/" + count).asInt(0) == replicas);
    }
}
