package dev.podbroker.install;

import static dev.podbroker.install.InstallRig.NAMESPACE;
import static dev.podbroker.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.install.Installer.Request;
import dev.podbroker.install.Items.Mode;
import dev.podbroker.testing.Prerequisites;
import dev.podbroker.testing.SharedData;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import tools.jackson.databind.JsonNode;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class InstallerTest {
    static final Path LAST_RELEASE = Prerequisites.checkout().resolve("broker/src/test/resources/released-crds");

    private static final String USERS = "brokerusers.gcp.solutions";
    private static final Kind APP = new Kind("gcp.solutions/v1", "BrokerAppConfig", "brokerappconfigs", true);
    private static final Kind USER = new Kind("gcp.solutions/v1", "BrokerUser", "brokerusers", true);
    private static final Kind OLD_USER = new Kind("gcp.solutions/v1beta1", "BrokerUser", "brokerusers", true);

    private InstallRig rig;
    private KubernetesClient hook;

    @BeforeAll
    void start() {
        rig = new InstallRig();
        hook = rig.hook(NAMESPACE, "installJob.enabled=true");
    }

    @AfterEach
    void empty() {
        rig.remove(item -> item.name().contains("broker"), List.of(Kind.CRD, Kind.PRIORITY_CLASS));
    }

    @AfterAll
    void stop() {
        if (rig != null) {
            rig.close();
        }
    }

    @Test
    void aDryRunPrintsThePlanThatARealRunThenFollows() {
        List<String> before = rig.everything();
        rig.install(rig.api.admin(), Release.CURRENT, new Request("new-brokers", null, true));
        List<String> plan = List.copyOf(rig.report);
        assertThat(rig.everything()).isEqualTo(before);

        rig.install(rig.api.admin(), Release.CURRENT, new Request("new-brokers", null, false));

        assertThat(plan).hasSize(5).contains("Would apply the CRD " + USERS, "Would create the namespace new-brokers");
        assertThat(rig.report)
                .isEqualTo(plan.stream()
                        .map(line -> line.replace("Would apply", "Applied").replace("Would create", "Created"))
                        .toList());
        assertThat(rig.find(Kind.NAMESPACE, null, "new-brokers")).isPresent();
        assertThat(rig.admin.list(USER, Map.of())).isEmpty();
    }

    @Test
    void aSecondRunChangesNothingAndThePlainYamlIsTheSame() {
        install(Release.CURRENT);
        List<String> before = rig.everything();

        install(Release.CURRENT);
        rig.api.loadCrds(Prerequisites.checkout().resolve("infra/crds"));

        assertThat(rig.everything()).isEqualTo(before);
    }

    @Test
    void thePlainYamlAloneMakesAllThatAnInstallDoes() {
        rig.api.loadCrds(Prerequisites.checkout().resolve("infra/crds"));
        List<String> before = rig.everything();

        install(Release.CURRENT);

        assertThat(before).anyMatch(object -> object.contains("pod-broker-node-helper"));
        assertThat(rig.everything()).isEqualTo(before);
    }

    @Test
    void theLastReleasesCrdsAreUpgradedInPlace() {
        rig.api.kubectl("", "apply", "--server-side", "--field-manager=pod-broker", "-f", LAST_RELEASE.toString());
        addApps(Prerequisites.checkout().resolve("apps/jupyterlab/app.yaml"));

        assertUpgradeKeepsApps();
    }

    @Test
    void selkiesCrdsAreUpgradedInPlace() {
        rig.api.kubectl(
                "", "apply", "-f", SharedData.of("selkies/upstream-crds.yaml").toString());
        addApps(SharedData.of("selkies/apps"));

        assertUpgradeKeepsApps();
    }

    @Test
    void aDowngradeIsRefusedEvenIfOnlyTheLastCrdShowsIt() {
        install(release(new Version(0, 10, 0), new Version(1, 30, 0)));
        rig.remove(item -> item.name().startsWith("brokerapp"), List.of(Kind.CRD));

        rig.assertRefused(
                () -> install(release(new Version(0, 9, 0), new Version(1, 30, 0))),
                USERS + " is from Pod Broker 0.10.0, and this is 0.9.0");

        install(release(new Version(1, 0, 0), new Version(1, 30, 0)));
        assertThat(markOf(USERS)).isEqualTo("1.0.0");
    }

    @Test
    void aMarkThatIsNoVersionIsNotGuessedAt() {
        install(Release.CURRENT);
        rig.api.kubectl("", "annotate", "--overwrite", "crd", USERS, Marks.VERSION + "=latest");

        rig.assertRefused(() -> install(Release.CURRENT), "'latest'", "correct or remove it");
    }

    @Test
    void aClusterThatIsTooOldIsRefused() {
        rig.assertRefused(
                () -> install(release(new Version(0, 1, 0), new Version(1, 999, 0))),
                "runs Kubernetes 1.",
                "needs 1.999.0 or later");
    }

    @Test
    void aRightThatTheLastStepLacksIsFoundBeforeTheFirst() {
        rig.assertRefused(
                () -> rig.install(hook, Release.CURRENT, new Request("other-brokers", null, false)),
                "cannot get resource \"namespaces\"");
    }

    @Test
    void aNamespaceThatIsBeingDeletedIsRefused() {
        rig.admin.delete(Item.named(Kind.NAMESPACE, null, rig.api.namespace("doomed")), Mode.WRITE);

        rig.assertRefused(
                () -> rig.install(rig.api.admin(), Release.CURRENT, new Request("doomed", null, false)),
                "doomed is being deleted");
    }

    @Test
    void aCrdThatStoresAVersionWeLackIsRefused() {
        defineUsers(OLD_USER);

        rig.assertRefused(() -> install(Release.CURRENT), "stores its objects as v1beta1");
    }

    @Test
    void objectsOfARetiredVersionAreMigratedPastTheFirstPage() {
        defineUsers(OLD_USER);
        for (int i = 0; i < 201; i++) {
            Item user = Item.named(OLD_USER, i % 2 == 0 ? NAMESPACE : "default", "user-" + i);
            user.object().setAdditionalProperty("spec", Map.of("user", i + "@example.com"));
            rig.admin.apply(user, Mode.WRITE);
        }
        defineUsers(OLD_USER, USER);

        install(Release.CURRENT);

        assertThat(rig.report).startsWith("Migrated the objects of the CRD " + USERS + " from v1beta1 to v1");
        assertThat(rig.find(Kind.CRD, null, USERS).orElseThrow().at("/status/storedVersions"))
                .hasToString("[\"v1\"]");
        // Once the server has dropped v1beta1, a single object still stored that way fails the whole list.
        eventually().until(() -> rig.api.admin().raw("/apis/gcp.solutions/v1beta1/brokerusers") == null);
        assertThat(rig.admin.list(USER, Map.of()))
                .hasSize(201)
                .allMatch(user -> user.at("/spec/user").asString().endsWith("@example.com"));
    }

    private void addApps(Path files) {
        eventually()
                .until(() -> String.valueOf(rig.api.admin().raw("/apis/gcp.solutions/v1"))
                        .contains(APP.plural()));
        rig.api.kubectl("", "apply", "--server-side", "--validate=false", "-n", NAMESPACE, "-f", files.toString());
    }

    private void assertUpgradeKeepsApps() {
        String fields = "/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties";
        Map<String, JsonNode> before = apps();

        install(Release.CURRENT);

        assertThat(markOf("brokerappconfigs.gcp.solutions"))
                .isEqualTo(Release.CURRENT.version().toString());
        assertThat(rig.find(Kind.CRD, null, "brokerappconfigs.gcp.solutions")
                        .orElseThrow()
                        .at(fields)
                        .propertyNames())
                .hasSameElementsAs(Item.of(
                                Kind.CRD,
                                Definitions.of(Release.CURRENT.version()).get(0))
                        .at(fields)
                        .propertyNames())
                .contains("container");
        assertThat(apps()).isNotEmpty().isEqualTo(before);
    }

    private Map<String, JsonNode> apps() {
        return rig.admin.list(APP, Map.of()).stream()
                .collect(Collectors.toMap(app -> app.object().getMetadata().getUid(), app -> app.at("/spec")));
    }

    /** The last version is the one for storage. */
    private void defineUsers(Kind... versions) {
        Kind storage = versions[versions.length - 1];
        String listed = Stream.of(versions)
                .map(kind -> """
                        {name: %s, served: true, storage: %s,
                           schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}""".formatted(kind.context().getVersion(), kind.equals(storage)))
                .collect(Collectors.joining(", "));
        rig.api.apply(NAMESPACE, """
                apiVersion: apiextensions.k8s.io/v1
                kind: CustomResourceDefinition
                metadata: {name: brokerusers.gcp.solutions}
                spec:
                  group: gcp.solutions
                  scope: Namespaced
                  names: {kind: BrokerUser, plural: brokerusers}
                  versions: [%s]
                """.formatted(listed));
        eventually().ignoreExceptions().until(() -> rig.admin.list(storage, Map.of()) != null);
    }

    private String markOf(String definition) {
        return Marks.annotation(
                rig.find(Kind.CRD, null, definition).orElseThrow().object(), Marks.VERSION);
    }

    private void install(Release release) {
        rig.install(hook, release, new Request(NAMESPACE, null, false));
    }

    private static Release release(Version version, Version leastKubernetes) {
        return new Release(version, leastKubernetes, new Version(1, 0, 0), URI.create("http://127.0.0.1:1/"), "");
    }
}
