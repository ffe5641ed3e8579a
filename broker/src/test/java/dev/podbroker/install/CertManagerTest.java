package dev.podbroker.install;

import static dev.podbroker.install.InstallRig.NAMESPACE;
import static dev.podbroker.install.SmallCertManager.CERTIFICATES;
import static dev.podbroker.install.SmallCertManager.manifest;
import static dev.podbroker.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podbroker.install.Installer.Request;
import dev.podbroker.install.Items.Mode;
import dev.podbroker.testing.SharedData;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Each decision about cert-manager, on a real API server. No test downloads from anywhere but loopback. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class CertManagerTest {
    private static final String PROVED = "Proved cert-manager by having it issue a certificate";
    private static final Duration GENEROUS = Duration.ofMinutes(2);

    private InstallRig rig;
    private KubernetesClient hook;
    private SmallCertManager pods;
    private Path folder;

    @BeforeAll
    void start(@TempDir Path temporary) {
        folder = temporary;
        rig = new InstallRig();
        hook = rig.hook(NAMESPACE, "certManager.install=true");
        rig.api.install(NAMESPACE);
    }

    @BeforeEach
    void startPods() {
        pods = new SmallCertManager(rig);
    }

    @AfterEach
    void empty() {
        pods.close();
        rig.remove(
                item -> item.name().contains("cert-manager"),
                Kind.OF_CERT_MANAGER.stream()
                        .filter(kind -> !kind.equals(Kind.NAMESPACE))
                        .toList());
    }

    @AfterAll
    void stop() {
        if (rig != null) {
            rig.close();
        }
    }

    @Test
    void anAbsentOneIsInstalledCrdsFirstAndProvedAgainstTheRealSchemas() throws IOException {
        String text = SmallCertManager.workload("1.21.1")
                        .replace("namespace: cert-manager", "namespace: fresh")
                        .replace("Namespace, metadata: {name: cert-manager", "Namespace, metadata: {name: fresh")
                + Files.readString(SharedData.of("crds/cert-manager/cert-manager.io_certificates.yaml"))
                + Files.readString(SharedData.of("crds/cert-manager/cert-manager.io_issuers.yaml"));

        install("1.21.1", new CertManagerOptions(file(text), "mirror.example:5000/jetstack", GENEROUS), false);

        assertThat(rig.report)
                .containsSubsequence(
                        "cert-manager is absent, and 1.21.1 is to be installed",
                        "Applied the CRD " + CERTIFICATES,
                        "Applied the Namespace fresh",
                        "Applied the ClusterRole cert-manager-reader",
                        "Applied the ClusterRoleBinding cert-manager",
                        "Applied the Deployment fresh/cert-manager",
                        PROVED);
        assertThat(rig.find(Kind.DEPLOYMENT, "fresh", "cert-manager")
                        .orElseThrow()
                        .at("/spec")
                        .toString())
                .contains("\"mirror.example:5000/jetstack/cert-manager-controller:v1.21.1\"")
                .contains("=mirror.example:5000/jetstack/cert-manager-acmesolver:v1.21.1")
                .doesNotContain("quay.io");
        assertThat(pods.issued).hasPositiveValue();
        assertProbeIsGone();
    }

    @Test
    void aDryRunOnlyPrintsThePlan() {
        List<String> before = rig.everything();

        install("1.21.1", options(manifest("1.21.1")), true);

        assertThat(rig.report)
                .contains(
                        "Would apply the Deployment cert-manager/cert-manager",
                        "Would prove cert-manager by having it issue a certificate");
        assertThat(rig.everything()).isEqualTo(before);
    }

    @Test
    void oursIsUpgradedAndLosesWhatTheNewManifestLacksButNoCrd() {
        install("1.19.0", manifest("1.19.0") + SmallCertManager.definition("Retiree", "1.19.0"));
        rig.admin.apply(Item.named(Kind.ISSUER, "default", "theirs"), Mode.WRITE);

        CertManagerOptions next = options(manifest("1.21.1").replace("cert-manager-reader", "cert-manager-lister"));
        List<String> before = rig.everything();
        install("1.21.1", next, true);
        assertThat(rig.everything()).as("after a dry run").isEqualTo(before);

        install("1.21.1", next, false);

        assertThat(rig.report)
                .containsSubsequence(
                        "cert-manager 1.19.0 is to be upgraded to 1.21.1",
                        "Warning: this skips a minor release of cert-manager; read the upgrade notes of each",
                        "Applied the CRD " + CERTIFICATES,
                        "Replaced the ClusterRoleBinding cert-manager",
                        "Applied the Deployment cert-manager/cert-manager",
                        "Deleted the ClusterRole cert-manager-reader",
                        PROVED);
        assertThat(image()).endsWith(":v1.21.1");
        assertThat(rig.everything()).noneMatch(line -> line.contains("cert-manager-reader"));
        assertThat(rig.find(Kind.CRD, null, "retirees.cert-manager.io")).isPresent();
        assertThat(rig.find(Kind.ISSUER, "default", "theirs")).isPresent();
    }

    @Test
    void anUpgradeMigratesBeforeItRetiresAVersion() {
        String both =
                "storage: false\n      schema: {openAPIV3Schema: {type: object}}\n    - name: v1\n      served: true\n      storage: true";
        install(
                "1.20.0",
                manifest("1.20.0").replace("- name: v1\n", "- name: v1beta1\n").replace("storage: true", both));
        rig.admin.patchStatus(
                Item.named(Kind.CRD, null, CERTIFICATES),
                Map.of("status", Map.of("storedVersions", List.of("v1beta1", "v1"))),
                Mode.WRITE);
        List<String> before = rig.everything();
        install("1.21.1", options(manifest("1.21.1")), true);
        assertThat(rig.everything()).as("after a dry run").isEqualTo(before);

        install("1.21.1", manifest("1.21.1"));

        assertThat(rig.report)
                .containsSubsequence(
                        "Migrated the objects of the CRD " + CERTIFICATES + " from v1beta1 to v1",
                        "Applied the CRD " + CERTIFICATES,
                        PROVED);
    }

    @Test
    void oursAtThePinnedVersionIsOnlyMended() {
        install("1.21.1", manifest("1.21.1"));
        List<String> before = rig.everything();

        install("1.21.1", manifest("1.21.1"));
        assertThat(rig.report).containsSubsequence("cert-manager 1.21.1 is up to date", PROVED);

        install("1.21.1", new CertManagerOptions(null, null, GENEROUS), false);
        assertThat(rig.report)
                .anyMatch(line -> line.contains("stays as it is, unchecked: cannot download"))
                .contains(PROVED);
        assertThat(rig.everything()).isEqualTo(before);

        rig.remove(item -> true, List.of(Kind.DEPLOYMENT));
        install("1.21.1", manifest("1.21.1"));
        assertThat(rig.report)
                .containsSequence(
                        "cert-manager 1.21.1 differs from its manifest, and is to be mended",
                        "Applied the Deployment cert-manager/cert-manager",
                        "Waited for cert-manager's pods");
    }

    @Test
    void oursIsNeverDowngradedWhoeverUpgradedIt() {
        install("1.21.1", manifest("1.21.1"));
        assertLeftAlone("1.20.0", "cert-manager 1.21.1 is later than the 1.20.0");

        rig.api.apply("cert-manager", manifest("1.22.0"));
        assertLeftAlone("1.21.1", "cert-manager 1.22.0 is later than the 1.21.1");
    }

    @Test
    void someoneElsesIsLeftAloneAndWarnedOfIfTooOld() {
        theirs(manifest("1.20.3"));
        assertLeftAlone("1.21.1", "cert-manager 1.20.3 is someone else's");
        assertThat(rig.report).noneMatch(line -> line.startsWith("Warning"));

        assertLeftAlone("1.22.0", "Warning: cert-manager 1.20.3 is too old");
    }

    @Test
    void oursBecomesSomeoneElsesOnceHelmAdoptsIt() {
        install("1.20.0", manifest("1.20.0"));
        rig.api.kubectl("", "annotate", "crd", CERTIFICATES, "meta.helm.sh/release-name=theirs");

        assertLeftAlone("1.21.1", "cert-manager 1.20.0 is someone else's");
    }

    @Test
    void someoneElsesWithoutV1IsRefusedAtOnce() {
        theirs(manifest("0.15.0").replace("- name: v1\n", "- name: v1alpha2\n"));

        rig.assertRefused(() -> install("1.21.1", manifest("1.21.1")), "too old to use");
    }

    @Test
    void aStrangersObjectIsNeverTakenOver() {
        theirs("{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: cert-manager-reader}}");

        rig.assertRefused(
                () -> install("1.21.1", manifest("1.21.1")), "the ClusterRole cert-manager-reader is someone else's");
    }

    @Test
    void whatWouldFailHalfWayIsRefusedBeforehand() {
        KubernetesClient narrow = rig.hook("narrow", "certManager.install=false");
        rig.assertRefused(
                () -> rig.install(narrow, pinning("1.21.1"), new Request("narrow", options(manifest("1.21.1")), false)),
                "forbidden");
        rig.assertRefused(() -> install("1.21.1", manifest("1.21.1").replace("verbs: [list]", "verbs: []")), "verbs");
        rig.assertRefused(
                () -> install("1.21.1", new CertManagerOptions(null, null, GENEROUS), false),
                "cannot download",
                "--cert-manager-manifest");
    }

    @Test
    void oneThatDoesNotWorkFailsTheInstallAndSaysWhere() {
        CertManagerOptions hasty = new CertManagerOptions(file(manifest("1.21.1")), null, Duration.ofSeconds(1));
        pods.rollsOut = false;
        pods.issues = false;
        assertThatThrownBy(() -> install("1.21.1", hasty, false))
                .hasMessageContainingAll(
                        "the Deployment cert-manager/cert-manager are not ready", "safe to run this again");

        pods.rollsOut = true;
        eventually().until(() -> deployment().at("/status/replicas").asInt(0) == 1);
        assertThatThrownBy(() -> install("1.21.1", hasty, false))
                .hasMessageContaining("issued no certificate within 1 s");
        assertProbeIsGone();
    }

    private void assertLeftAlone(String pinned, String words) {
        List<String> before = rig.everything();

        install(pinned, new CertManagerOptions(null, null, GENEROUS), false);

        assertThat(rig.report).anyMatch(line -> line.startsWith(words)).endsWith(PROVED);
        assertThat(rig.everything()).isEqualTo(before);
    }

    private void assertProbeIsGone() {
        assertThat(Stream.of(Kind.CERTIFICATE, Kind.ISSUER, Kind.SECRET))
                .allMatch(kind -> rig.admin.list(kind, Map.of()).isEmpty());
    }

    private void theirs(String manifest) {
        rig.api.apply(rig.api.namespace("cert-manager"), manifest);
    }

    private Item deployment() {
        return rig.find(Kind.DEPLOYMENT, "cert-manager", "cert-manager").orElseThrow();
    }

    private String image() {
        return deployment().at("/spec/template/spec/containers/0/image").asString();
    }

    private void install(String pinned, String manifest) {
        install(pinned, options(manifest), false);
    }

    private void install(String pinned, CertManagerOptions options, boolean dryRun) {
        rig.install(hook, pinning(pinned), new Request(NAMESPACE, options, dryRun));
    }

    private CertManagerOptions options(String manifest) {
        return new CertManagerOptions(file(manifest), null, GENEROUS);
    }

    private Path file(String manifest) {
        try {
            return Files.writeString(Files.createTempFile(folder, "manifest", ".yaml"), manifest);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Its address is the tests' own API server, which answers plain HTTP with 400, so that no download works. */
    private Release pinning(String version) {
        return new Release(
                Release.CURRENT.version(),
                Release.CURRENT.leastKubernetes(),
                Version.parse(version).orElseThrow(),
                URI.create(rig.api.url().replace("https:", "http:")),
                "");
    }
}
