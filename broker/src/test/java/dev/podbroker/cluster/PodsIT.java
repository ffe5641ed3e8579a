package dev.podbroker.cluster;

import static dev.podbroker.testing.Waits.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.store.Json;
import dev.podbroker.testing.Client;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicySpec;
import java.time.Duration;
import java.util.Base64;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a launch makes on a real node, and how long each part lasts. */
class PodsIT extends ClusterFixture {

    @Test
    void aPodHasSafeDefaultsAndItsVariablesAndUsersTextStaysText() {
        Person ada = person();
        String name = unique("probe");
        String script = "grep -E 'NoNewPrivs|Seccomp:' /proc/self/status > status; ls /var/run/secrets > tokens 2>&1;"
                + " df -k /dev/shm > shm; id -G > groups; env > env";
        applyApp(
                name, web(name, script, """
                        home: {size: 1Gi, mountPath: /home/ada}
                        appEnv: [{name: GREETING, value: "hello $(BROKER_USER)"}]
                        userParams: [{name: note}]
                        podTemplate: {spec: {securityContext: {runAsUser: 4321}}}
                        """).replace("port: 8080,", "port: 8080, shmSize: 128Mi, readinessPath: env,"));

        String note = "$(BROKER_SECRET) $$ `id` \"; x: y";
        Client.Reply launched = ada.client()
                .send(
                        "PUT",
                        "/api/v1/sessions/" + name + "?wait=120s",
                        Json.text(Map.of("params", Map.of("note", note))));

        assertThat(launched.field("phase")).as("%s", launched).isEqualTo("Running");
        assertThat(fetch(ada, name, "status"))
                .containsPattern("NoNewPrivs:\\s+1")
                .containsPattern("Seccomp:\\s+2");
        assertThat(fetch(ada, name, "tokens")).contains("No such file");
        assertThat(fetch(ada, name, "shm")).contains("131072");
        assertThat(fetch(ada, name, "groups")).contains("1000");
        assertThat(fetch(ada, name, "env").lines())
                .contains(
                        "BROKER_PARAM_note=" + note,
                        "GREETING=hello " + ada.address(),
                        "HOME=/home/ada",
                        "BROKER_BASE_PATH=/")
                .anyMatch(line -> line.matches("BROKER_SECRET=[0-9a-f]{64}"));
        assertThat(admin.network()
                        .networkPolicies()
                        .inNamespace(ada.namespace())
                        .list()
                        .getItems())
                .filteredOn(policy -> policy.getSpec().getPolicyTypes().contains("Ingress"))
                .singleElement()
                .satisfies(policy ->
                        assertThat(Json.text(policy.getSpec().getIngress())).contains(installation.namespace));
    }

    @Test
    void theAppsHeadersCarryTheSecretThatThePodWasGiven() {
        Person ada = person();
        String name = unique("secret");
        String script =
                "mkdir cgi-bin; printf '#!/bin/sh\\necho\\necho $HTTP_X_TOKEN\\n' > cgi-bin/seen; chmod +x cgi-bin/seen;"
                        + " echo $BROKER_SECRET > secret";
        applyApp(
                name,
                web(name, script, "")
                        .replace("port: 8080,", "port: 8080, headers: {X-Token: \"token $(BROKER_SECRET)\"},"));
        ada.client().run(name);

        String secret = fetch(ada, name, "secret");
        assertThat(fetch(ada, name, "cgi-bin/seen")).isEqualTo("token " + secret);
        assertThat(Json.text(pod(ada, name))).doesNotContain(secret);
    }

    @Test
    void similarNamesGetSeparatePodsHomesAndHosts() {
        String domain = "@" + unique("x") + ".org";
        List<Person> people = Stream.of("a.b", "a_b", "a-b", "a")
                .map(local -> personAt(local + domain))
                .toList();
        List<String> apps = List.of("b-c", "c");
        apps.forEach(app -> applyApp(
                app, web(app, "echo " + app + " $BROKER_USER >> $HOME/who; cp $HOME/who .", "home: {size: 1Gi}")));
        people.forEach(person -> apps.forEach(app -> click(person, app)));

        Set<String> urls = new HashSet<>();
        for (Person person : people) {
            for (String app : apps) {
                urls.add(person.client().run(app));
                assertThat(fetch(person, app, "who")).isEqualTo(app + " " + person.address());
            }
        }
        assertThat(urls).hasSize(8);
    }

    @Test
    void theSameLaunchManyTimesAtOnceGivesOnePodOneSecretAndOnlySuccesses() throws Exception {
        Person ada = person();
        String app = addApp("", "");
        ExecutorService tabs = Executors.newFixedThreadPool(4);
        Set<String> uids = ConcurrentHashMap.newKeySet();
        Callable<String> launch = () -> {
            ada.client().run(app);
            uids.add(podUid(ada, app));
            return fetch(ada, app, "");
        };

        for (Future<String> tab : tabs.invokeAll(Collections.nCopies(4, launch))) {
            assertThat(tab.get()).isEqualTo("hello");
        }
        tabs.shutdown();

        launch.call();
        assertThat(uids).hasSize(1);
        assertThat(secretsOf(ada)).hasSize(1);
        assertThat(status(ada.sessionId(app)).path("run").asInt()).isEqualTo(1);
    }

    @Test
    void aDeletedOrEvictedPodComesBackWithItsHome() {
        Person ada = person();
        String app = addApp("echo run >> $HOME/runs; cp $HOME/runs .", "home: {size: 1Gi}");
        ada.client().run(app);

        String deleted = podUid(ada, app);
        admin.resource(pod(ada, app)).delete();
        awaitNewPod(ada, app, deleted);
        String evicted = podUid(ada, app);
        admin.pods().resource(pod(ada, app)).evict();
        awaitNewPod(ada, app, evicted);

        assertThat(fetch(ada, app, "runs").lines()).hasSize(3);
    }

    @Test
    void aPodThatOverfillsItsScratchDiskIsEvictedAndComesBack() {
        Person ada = person();
        String app = addApp(
                "[ -e $HOME/filled ] || { touch $HOME/filled; head -c 30000000 /dev/zero > /scratch/big; }", """
                home: {}
                nodeTiers: [{name: tight, resources: {limits: {ephemeral-storage: 10Mi}}}]
                podTemplate:
                  spec:
                    volumes: [{name: scratch, emptyDir: {}}]
                    containers: [{name: app, volumeMounts: [{name: scratch, mountPath: /scratch}]}]
                """);
        click(ada, app);
        String first = eventually().until(() -> podUid(ada, app), uid -> !uid.isEmpty());

        awaitNewPod(ada, app, first);
    }

    @Test
    void editingAnAppLeavesItsPodsAloneAndTheNextStartTakesTheChange() {
        Person ada = person();
        String app = addApp("", "");
        ada.client().run(app);
        String uid = podUid(ada, app);
        String revision = ada.client().session(app).field("revision");

        applyApp(app, web(app, "echo new > index.html", "").replace("8080", "9090"));

        assertThat(fetch(ada, app, "")).isEqualTo("hello");
        assertThat(podUid(ada, app)).isEqualTo(uid);
        installation.kubectl("patch", "bauc", ada.sessionId(app), "--type=merge", "-p", "{\"spec\": {\"run\": 2}}");
        awaitNewPod(ada, app, uid);
        assertThat(fetch(ada, app, "")).isEqualTo("new");
        assertThat(ada.client().session(app).field("revision")).isNotEqualTo(revision);
    }

    @Test
    void deletingTheSessionAndTheAppKeepsTheHome() {
        Person ada = person();
        String script = "echo run >> $HOME/runs; cp $HOME/runs .";
        String app = addApp(script, "home: {size: 1Gi}");
        ada.client().run(app);

        installation.kubectl("delete", "bauc", ada.sessionId(app));
        eventually().until(() -> pod(ada, app) == null);
        installation.kubectl("delete", "bac", app);
        applyApp(app, web(app, script, "home: {size: 1Gi}"));
        ada.client().run(app);

        assertThat(fetch(ada, app, "runs").lines()).hasSize(2);
    }

    @Test
    void providedObjectsAndPullSecretsAreCopiedKeptCurrentAndWithdrawn() {
        Person ada = person();
        installation.kubectl(
                "create",
                "secret",
                "docker-registry",
                "registry",
                "--docker-server=localhost",
                "--docker-username=u",
                "--docker-password=p");
        try {
            String spec = """
                    provides: {secrets: [licence], configMaps: [course]}
                    podTemplate:
                      spec:
                        containers: [{name: app, envFrom: [{secretRef: {name: licence}}, {configMapRef: {name: course}}]}]
                    """;
            String script = "echo $KEY $TERM_NAME > provided";
            String app = addApp(script, spec);
            assertThat(readiness(app).path("message").asString()).contains("Secret licence", "ConfigMap course");
            installation.apply(provided("first"));
            eventually().until(() -> ada.client().launch(app).status() == 200);

            assertThat(fetch(ada, app, "provided")).isEqualTo("first first");
            assertThat(pod(ada, app).getSpec().getImagePullSecrets())
                    .extracting(LocalObjectReference::getName)
                    .containsExactly("registry");
            assertThat(secretsOf(ada)).contains("licence", "registry");

            installation.apply(provided("second"));
            eventually().until(() -> copiedSecret(ada).equals("second"));
            eventually()
                    .until(() -> admin.configMaps()
                            .inNamespace(ada.namespace())
                            .withName("course")
                            .get()
                            .getData()
                            .containsValue("second"));
            admin.secrets().inNamespace(ada.namespace()).withName("licence").delete();
            eventually().until(() -> copiedSecret(ada).equals("second"));

            applyApp(app, web(app, script, spec.replace("secrets: [licence], ", "")));
            eventually()
                    .untilAsserted(() ->
                            assertThat(secretsOf(ada)).doesNotContain("licence").contains("registry"));
            ada.client().stop(app);
            eventually().untilAsserted(() -> assertThat(secretsOf(ada)).isEmpty());
            eventually()
                    .until(() -> admin.configMaps()
                                    .inNamespace(ada.namespace())
                                    .withName("course")
                                    .get()
                            == null);
        } finally {
            installation.kubectl("delete", "secret", "registry");
        }
    }

    @Test
    void theBrokersOwnKeysCanNeverBeProvided() {
        Person ada = person();
        String app = addApp("", "provides: {secrets: [pod-broker-keys]}");
        installation.apply(session("keys", app, ada.address(), ""));

        assertThat(awaitStatus("keys", "Failed", "InvalidApp")).contains("the broker's own");
        assertThat(secretsOf(ada)).isEmpty();
    }

    @Test
    void aNetworkPolicyThatIsRemovedOrOpenedIsPutBack() {
        Person ada = person();
        ada.client().run(addApp("", ""));
        var policy =
                admin.network().networkPolicies().inNamespace(ada.namespace()).withName("pod-broker");
        NetworkPolicySpec closed = policy.get().getSpec();

        policy.delete();
        eventually().until(() -> policy.get() != null);
        policy.edit(open ->
                open.edit().editSpec().addNewIngress().endIngress().endSpec().build());

        eventually().until(() -> policy.get().getSpec().equals(closed));
    }

    @Test
    void egressFollowsTheAppAtOnceAndAMistakeNeverOpensIt() {
        Person ada = person();
        String app = addApp("", "");
        ada.client().run(app);
        var policy =
                admin.network().networkPolicies().inNamespace(ada.namespace()).withName("pod-broker-egress-" + app);
        Supplier<String> rules = () ->
                policy.get() == null ? "" : Json.text(policy.get().getSpec().getEgress());
        assertThat(rules.get()).contains("0.0.0.0/0", "169.254.0.0/16");

        applyApp(app, web(app, "", "egress: {mode: listed, ranges: [10.1.0.0/16, 'fd00:1::/32']}"));
        eventually()
                .untilAsserted(
                        () -> assertThat(rules.get()).contains("10.1.0.0/16").doesNotContain("0.0.0.0/0"));
        String listed = rules.get();
        applyApp(app, web(app, "", "egress: {mode: internet, ranges: [oops]}"));
        eventually().during(Duration.ofSeconds(1)).until(() -> rules.get().equals(listed));
        policy.delete();

        eventually().until(() -> !rules.get().isEmpty());
        assertThat(policy.get().getSpec().getEgress())
                .as("only the broker's port for pods")
                .singleElement()
                .satisfies(rule -> assertThat(Json.text(rule)).contains("8081", installation.namespace));
        assertThat(fetch(ada, app, "")).isEqualTo("hello");
    }

    @Test
    void aStrangersNamespaceIsNeverTakenOver() {
        Person ada = person();
        installation.kubectl("create", "namespace", ada.namespace());
        installation.kubectl("annotate", "namespace", ada.namespace(), "app.broker/user=eve@example.com");

        Client.Reply launched = ada.client().launch(addApp("", ""));

        assertThat(launched.field("reason")).isEqualTo("NamespaceTaken");
        assertThat(launched.body()).doesNotContain("eve@");
        assertThat(admin.pods().inNamespace(ada.namespace()).list().getItems()).isEmpty();
        assertThat(secretsOf(ada)).isEmpty();
    }

    private static String provided(String value) {
        return """
                ---
                {apiVersion: v1, kind: Secret, metadata: {name: licence}, stringData: {KEY: VALUE}}
                ---
                {apiVersion: v1, kind: ConfigMap, metadata: {name: course}, data: {TERM_NAME: VALUE}}
                """.replace("VALUE", value);
    }

    private String copiedSecret(Person person) {
        Secret copy = admin.secrets()
                .inNamespace(person.namespace())
                .withName("licence")
                .get();
        return copy == null
                ? ""
                : new String(Base64.getDecoder().decode(copy.getData().get("KEY")), UTF_8);
    }

    private List<String> secretsOf(Person person) {
        return admin.secrets().inNamespace(person.namespace()).list().getItems().stream()
                .map(secret -> secret.getMetadata().getName())
                .toList();
    }
}
