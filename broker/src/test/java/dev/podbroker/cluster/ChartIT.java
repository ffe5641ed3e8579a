package dev.podbroker.cluster;

import static dev.podbroker.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.podbroker.settings.Routing;
import dev.podbroker.testing.Client;
import dev.podbroker.testing.Jar;
import dev.podbroker.testing.TestCa;
import dev.podbroker.testing.TestCa.Issued;
import dev.podbroker.testing.ToolRun;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.readiness.Readiness;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.net.ssl.SSLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/** One installation's life, by Helm and with the broker in pods. The order only saves restarts. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ChartIT extends ClusterFixture {
    private static final String APPS_CRD = "crd/brokerappconfigs.gcp.solutions";
    private static final String HOME = "home: {size: 1Gi}\n";
    private static final String KEEPS_ITS_FIRST_WORDS =
            "[ -e $HOME/note ] || cat /proc/sys/kernel/random/uuid > $HOME/note; cp $HOME/note .";
    private static final String[] ONE_OF_EACH = {"gateway.replicas=1", "controller.replicas=1"};

    private SignInProxy front;
    private Release release;

    @BeforeAll
    void install() throws IOException {
        front = new SignInProxy();
        release = new Release(front.url());
        release.install();
        front.forwardTo(release.client());
        awaitWebhook();
    }

    @AfterAll
    void uninstall() throws IOException {
        front.close();
        if (release != null) {
            release.close();
        }
    }

    @Override
    Installation installationToUse() {
        return release.installation;
    }

    @Override
    Client client() {
        return release.client();
    }

    @Test
    @Order(0)
    void bothRolesStartFromTheImagesAotCache() {
        for (String role : List.of("gateway", "controller")) {
            assertThat(installation.kubectl("logs", "deployment/pod-broker-" + role))
                    .as("broker/target/sandbox-image/training.log tells why an image has none")
                    .contains("AOT cache is in use");
        }
    }

    @Test
    @Order(1)
    void aDesktopIsClickedUsedAndKeepsItsFilesForItsOwnerAlone() {
        assertThat(release.containers()).hasSize(4);

        new DesktopJourney(this, front).walk(Routing.HOST);
    }

    @Test
    @Order(2)
    void aBadAppIsRefusedAndNoGoodOneFailsWhileTheCaRotates() {
        ToolRun refused = installation.tryApply(web("bad", "", "authorizedUsers: ['(']"));
        assertThat(refused.output()).contains("denied the request", "spec.authorizedUsers[0]");
        String authority = certificateIn("pod-broker-ca");
        String leaf = certificateIn("pod-broker-webhook-tls");
        String bundle = caBundle();
        String app = unique("web");
        Runnable applyAnEdit = () -> installation.apply(web(app, "", "description: " + unique("edit")));

        installation.kubectl("annotate", "secret/pod-broker-ca", "app.broker/rotate=true");

        eventually().until(() -> {
            applyAnEdit.run();
            return !certificateIn("pod-broker-ca").equals(authority)
                    && !caBundle().equals(bundle)
                    && release.pods("controller").stream().allMatch(pod -> servesALeafOtherThan(pod, leaf));
        });
        applyAnEdit.run();
    }

    @Test
    @Order(3)
    void aStreamStaysOpenWhileEveryControllerRestarts() throws IOException {
        Person ada = person();
        String app = addApp("echo started\n" + Ticks.SCRIPT, "");
        String url = ada.client().run(app);
        String pod = podUid(ada, app);

        try (Ticks stream =
                new Ticks(new Socket(InetAddress.getLoopbackAddress(), client().port()), ada.client(), url)) {
            installation.kubectl("delete", "pods", "--selector=app.kubernetes.io/component=controller");
            stream.assertAlive();
            person().client().run(app);
            stream.assertAlive();
        }

        assertThat(podUid(ada, app)).isEqualTo(pod);
        eventually()
                .untilAsserted(() -> assertThat(ada.client()
                                .get("/api/v1/sessions/" + app + "/logs")
                                .body())
                        .as("a log, through the controllers' Service")
                        .contains("\"lines\":[\"started\""));
        awaitWebhook();
    }

    @Test
    @Order(4)
    void anUpgradeThatChangesACrdAndReplacesEveryBrokerKeepsEverySessionsPod() {
        String app = addApp("", "");
        List<Person> people = List.of(person(), person(), person());
        people.forEach(person -> click(person, app));
        people.forEach(person -> person.client().run(app));
        List<String> pods = people.stream().map(person -> podUid(person, app)).toList();
        Set<String> brokers = release.containers();
        String newer = web(app, "", "maxAge: 12h");
        installation.kubectl("patch", APPS_CRD, "--type=json", "--patch", """
                [{"op": "remove", "path": "/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/maxAge"}]""");
        eventually().until(() -> dryRun(newer).output().contains("unknown field"));

        upgradeToTls();

        assertThat(release.containers()).hasSize(2).doesNotContainAnyElementsOf(brokers);
        eventually().until(() -> dryRun(newer).exit() == 0);
        // Only a controller that has looked at every session can have started one more.
        person().client().run(app);
        assertThat(people).map(person -> podUid(person, app)).isEqualTo(pods);
        assertThat(people)
                .allSatisfy(person -> assertThat(fetch(person, app, "")).isEqualTo("hello"));
    }

    @Test
    @Order(5)
    void aRenewedCertificateAndAStricterProfileReachNewConnectionsAndSpareOpenOnes() throws IOException {
        if (installation
                .kubectl("get", "secret/pod-broker-tls", "--ignore-not-found")
                .isEmpty()) {
            upgradeToTls();
        }
        Person ada = person();
        String url = ada.client().run(addApp(Ticks.SCRIPT, ""));
        Set<String> brokers = release.containers();
        int port = client().port();
        String controller = release.pods("controller").get(0).getStatus().getPodIP();
        assertThat(Handshake.with(controller, 9443, "TLSv1.2")).isPresent();

        // To the pod, as the balancer drops its connections when Helm has run.
        Socket overTls12 =
                Handshake.open(release.pods("gateway").get(0).getStatus().getPodIP(), 8080, "TLSv1.2");
        try (Ticks stream = new Ticks(overTls12, ada.client(), url)) {
            Issued renewed = storeCertificate();
            eventually().until(() -> TestCa.servedFor(port, "localhost"), renewed.certificate()::equals);
            stream.assertAlive();

            release.upgrade("tls.profile.type=Modern");
            // Any change to a pod has the kubelet refresh its files now, and not within a minute or two.
            eventually().pollInterval(Duration.ofSeconds(1)).until(() -> {
                installation.kubectl("annotate", "pods", "--all", "--overwrite", "nudge=" + unique("n"));
                return catchThrowable(() -> TestCa.connect(port, "localhost", "TLSv1.2")
                                        .close())
                                instanceof SSLException
                        && Handshake.with(controller, 9443, "TLSv1.2").isEmpty();
            });

            assertThat(TestCa.servedFor(port, "localhost")).isEqualTo(renewed.certificate());
            assertThat(Handshake.with(controller, 9443, "TLSv1.3")).isPresent();
            stream.assertAlive();
        }
        assertThat(release.containers()).isEqualTo(brokers);
    }

    @Test
    @Order(6)
    void aHomeOutlivesSleepItsAppAnUpgradeAnUninstallAndAReinstall() {
        Person ada = person();
        String kept = addApp("", "");
        String app = addApp(KEEPS_ITS_FIRST_WORDS, HOME);
        ada.client().run(app);
        String note = fetch(ada, app, "note");

        applyApp(app, web(app, KEEPS_ITS_FIRST_WORDS, HOME + "idle: {timeout: 1s}"));
        eventually().until(() -> ada.client().session(app).field("phase"), "Sleeping"::equals);
        installation.kubectl("delete", "bac/" + app);
        release.upgrade();
        release.uninstall();

        assertThat(installation.kubectl("get", "bac", "-o", "name")).contains(kept);
        assertThat(installation.kubectl("get", "bac,bauc,brokerusers", "-o", "jsonpath={..finalizers}"))
                .isEmpty();
        assertThat(installation.kubectl("get", "validatingwebhookconfigurations,clusterroles,clusterrolebindings"))
                .doesNotContain(installation.namespace);

        installation.apply(web(app, KEEPS_ITS_FIRST_WORDS, HOME));
        release.install(ONE_OF_EACH);
        ada.client().run(app);
        assertThat(fetch(ada, app, "note")).isEqualTo(note);
        awaitWebhook();
    }

    @Test
    @Order(7)
    void aBackupBringsBackAppsUsersAndKeysAndARestoredClaimIsFoundByName() {
        Person ada = person("science");
        String app = addApp(KEEPS_ITS_FIRST_WORDS, HOME + "authorizedGroups: [science]");
        ada.client().run(app);
        String note = fetch(ada, app, "note");
        String keys = installation.kubectl("get", "secret/pod-broker-keys", "-o", "jsonpath={.data}");
        String users = installation.kubectl("get", "brokerusers", "-o", "jsonpath={..spec.groups}");
        String claim = "home-" + ada.sessionId(app);
        String volume =
                installation.kubectl("get", "-n", ada.namespace(), "pvc/" + claim, "-o", "jsonpath={.spec.volumeName}");
        String backup = Commands.temporaryFile("").toString();
        ToolRun.run(Jar.built().command("backup", "--namespace", installation.namespace, backup), Map.of(), "")
                .orFail();

        // The disk stands for what a backup of volumes would bring back.
        installation.kubectl(
                "patch", "pv/" + volume, "--patch", "{\"spec\": {\"persistentVolumeReclaimPolicy\": \"Retain\"}}");
        release.uninstall();
        installation.kubectl("delete", "namespace", installation.namespace, ada.namespace());
        installation.kubectl("patch", "pv/" + volume, "--patch", "{\"spec\": {\"claimRef\": null}}");

        installation.cluster.kubectl("", "apply", "--server-side", "-f", backup).orFail();
        installation
                .cluster
                .kubectl("""
                apiVersion: v1
                kind: PersistentVolumeClaim
                metadata: {name: %s, namespace: %s}
                spec: {volumeName: %s, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
                """.formatted(claim, ada.namespace(), volume), "create", "-f", "-")
                .orFail();
        release.install(ONE_OF_EACH);

        assertThat(installation.kubectl("get", "secret/pod-broker-keys", "-o", "jsonpath={.data}"))
                .isEqualTo(keys);
        assertThat(installation.kubectl("get", "brokerusers", "-o", "jsonpath={..spec.groups}"))
                .contains("science")
                .isEqualTo(users);
        assertThat(ada.client().session(app).field("phase")).isEqualTo("Stopped");
        ada.client().run(app);
        assertThat(fetch(ada, app, "note")).isEqualTo(note);
        installation.kubectl(
                "patch", "pv/" + volume, "--patch", "{\"spec\": {\"persistentVolumeReclaimPolicy\": \"Delete\"}}");
    }

    private void upgradeToTls() {
        storeCertificate();
        release.upgrade(
                "url=" + front.url().replace("http:", "https:"),
                "tls.secrets={pod-broker-tls}",
                String.join(",", ONE_OF_EACH));
        awaitWebhook();
    }

    private Issued storeCertificate() {
        Issued issued = TestCa.issue("localhost", "*.localhost");
        installation.applyCertificate("pod-broker-tls", issued.chain(), issued.key());
        return issued;
    }

    /** Until every controller serves it, and the Service leads to them. */
    private void awaitWebhook() {
        eventually().until(() -> {
            List<Pod> controllers = release.pods("controller");
            return controllers.stream().allMatch(pod -> Readiness.isPodReady(pod) && servesALeafOtherThan(pod, ""))
                    && dryRun(web("probe", "", "")).exit() == 0;
        });
    }

    private ToolRun dryRun(String app) {
        Installation own = release.installation;
        return own.cluster.kubectl(app, "apply", "-n", own.namespace, "--dry-run=server", "-f", "-");
    }

    private static boolean servesALeafOtherThan(Pod controller, String chain) {
        return Handshake.with(controller.getStatus().getPodIP(), 9443, "TLSv1.3")
                .filter(served -> !chain.replaceAll("\\s", "").contains(served))
                .isPresent();
    }

    private String certificateIn(String secret) {
        return installation.kubectl(
                "get", "secret/" + secret, "-o", "go-template={{index .data \"tls.crt\" | base64decode}}");
    }

    private String caBundle() {
        return installation.kubectl(
                "get",
                "validatingwebhookconfiguration/" + installation.namespace + "-pod-broker",
                "-o",
                "jsonpath={..caBundle}");
    }
}
