package dev.podbroker.cluster;

import static dev.podbroker.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.testing.ToolRun;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The CRDs on a real API server, and what the controller makes of the objects in them. */
class ResourcesIT extends ClusterFixture {

    @Test
    void anAppThatIsDeletedAndCreatedAgainIsListedAndLaunchable() {
        Person ada = person();
        String app = addApp("", "");
        ada.client().run(app);

        installation.kubectl("delete", "bac", app);
        eventually().until(() -> !ada.client().appNames().contains(app));
        awaitStatus(ada.sessionId(app), "Stopped", "AppDeleted");
        assertThat(pod(ada, app)).isNull();

        applyApp(app, web(app, "echo again > index.html", ""));
        eventually().until(() -> ada.client().appNames().contains(app));
        assertThat(pod(ada, app)).as("coming back starts nobody's session").isNull();
        ada.client().run(app);
        assertThat(fetch(ada, app, "")).isEqualTo("again");
    }

    @Test
    void cpuIsANumberOrAStringAndStringMapsAreKept() {
        String app = addApp("", """
                metadata: {team: science, tags: "a, b"}
                userParams: [{name: theme, default: dark}]
                idle: {timeout: 0}
                nodeTiers:
                  - {name: number, resources: {limits: {cpu: 2}}}
                  - {name: quoted, resources: {limits: {cpu: "2"}}}
                  - {name: milli, resources: {limits: {cpu: 500m}}}
                """);
        Person ada = person();
        installation.apply(session("own-name", app, ada.address(), "nodeTier: milli\nparams: {theme: light}"));

        JsonNode spec = installation.resource("brokerappconfigs", app).path("spec");
        assertThat(spec.path("nodeTiers").findValues("cpu")).hasToString("[2, \"2\", \"500m\"]");
        assertThat(spec.path("metadata")).hasToString("{\"tags\":\"a, b\",\"team\":\"science\"}");
        assertThat(readiness(app).path("status").asString()).isEqualTo("True");
        awaitStatus("own-name", "Running", "");
        assertThat(ada.client().session(app).json().at("/params/theme").asString())
                .isEqualTo("light");
        assertThat(pod(ada, app)
                        .getSpec()
                        .getContainers()
                        .get(0)
                        .getResources()
                        .getLimits()
                        .get("cpu"))
                .hasToString("500m");
    }

    @Test
    void textBeyondAsciiArrivesWholeThroughAWatch() {
        Person ada = person();
        String description = "é日本".repeat(9000);

        addApp("", "description: " + description);

        eventually()
                .until(() -> ada.client()
                        .get("/api/v1/apps")
                        .json()
                        .at("/items/0/description")
                        .asString("")
                        .equals(description));
    }

    @Test
    void theApiServerRefusesWhatTheRulesForbid() {
        assertRefused(web("api", "", ""), "one of the broker's own routes");
        assertRefused(web("a".repeat(41), "", ""), "at most 40 characters");
        assertRefused(app("empty", "displayName: Empty"), "either container or bundle");
        assertRefused(web("tiers", "", "defaultTier: big\nnodeTiers: [{name: small}]"), "defaultTier must name one");
        assertRefused(web("typo", "", "displayNmae: Typo"), "displayNmae");

        installation.apply(session("fixed", "one", "ada@example.com", ""));
        assertRefused(session("fixed", "other", "ada@example.com", ""), "appName is immutable");
        assertRefused(session("fixed", "one", "eve@example.com", ""), "user is immutable");
        assertRefused(session("fixed", "one", "ada@example.com", "sessionName: late"), "sessionName is immutable");
    }

    @Test
    void kubectlShowsColumnsAndExplainsFields() {
        Person ada = person();
        String app = addApp("", "displayName: Shown");
        ada.client().run(app);

        assertThat(installation.kubectl("get", "bac", app))
                .containsPattern("NAME +DISPLAY NAME +READY +REASON +AGE")
                .containsPattern(app + " +Shown +True");
        assertThat(installation.kubectl("get", "bauc", ada.sessionId(app)))
                .containsPattern("NAME +APP +USER +PHASE +REASON +AGE")
                .containsPattern(ada.address() + " +Running");
        assertThat(installation.kubectl("explain", "bac.spec.container.stripPrefix"))
                .contains("Under path routing");
        installation.kubectl("wait", "--for=condition=Ready", "bauc/" + ada.sessionId(app));
    }

    @Test
    void anObjectOfAnotherShapeReportsItsOwnErrorAndSpoilsNothingElse() {
        Person ada = person();
        String sound = addApp("", "");
        String loose = """
                [{"op": "replace", "path": "/spec/versions/0/schema/openAPIV3Schema",
                  "value": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}}]""";
        try {
            installation.kubectl(
                    "patch",
                    "crd",
                    "brokerappconfigs.gcp.solutions",
                    "brokerappuserconfigs.gcp.solutions",
                    "--type=json",
                    "-p",
                    loose);
            eventually()
                    .untilAsserted(() -> installation.apply(web("misshapen", "", "nodeTiers: big") + "---\n"
                            + session("misshapen", sound, person().address(), "params: [a, b]") + "---\n"
                            + session("older", sound, "old@example.com", "gone: 1")
                                    .replace("state: Running", "tags: [v1]")));
        } finally {
            installation.install();
        }

        assertThat(awaitStatus("misshapen", "Failed", "InvalidSession")).contains("spec.params");
        awaitStatus("older", "Stopped", "");
        eventually()
                .untilAsserted(
                        () -> assertThat(readiness("misshapen").path("message").asString(""))
                                .contains("spec.nodeTiers"));
        String later = addApp("", "");
        eventually().untilAsserted(() -> assertThat(ada.client().appNames()).containsExactlyInAnyOrder(sound, later));
        ada.client().run(later);
    }

    @Test
    void ofTwoObjectsForOneSessionTheOlderCountsAndTheNewerSaysSo() {
        Person ada = person();
        String app = addApp("", "");
        installation.apply(session("z-first", app, ada.address().toUpperCase(Locale.ROOT), ""));
        awaitStatus("z-first", "Running", "");
        String uid = podUid(ada, app);

        installation.apply(session("a-second", app, ada.address(), "").replace("Running", "Stopped"));

        assertThat(awaitStatus("a-second", "Failed", "Duplicate")).contains("z-first");
        ada.client().run(app);
        assertThat(podUid(ada, app)).isEqualTo(uid);
    }

    @Test
    void aSessionAppliedBeforeItsAppStartsWhenTheAppArrives() {
        Person ada = person();
        String app = unique("late");
        installation.apply(session("early", app, ada.address(), ""));
        awaitStatus("early", "Failed", "AppNotFound");

        applyApp(app, web(app, "", ""));

        awaitStatus("early", "Running", "");
    }

    @Test
    void neitherRoleMayDoMoreThanItsJob() {
        assertThat(may("gateway", "create", "pods")).isFalse();
        assertThat(may("gateway", "list", "secrets")).isFalse();
        assertThat(may("gateway", "patch", "brokerappconfigs")).isFalse();
        assertThat(may("gateway", "patch", "brokerappuserconfigs")).isTrue();
        assertThat(may("gateway", "list", "persistentvolumeclaims")).isFalse();
        assertThat(may("gateway", "delete", "persistentvolumeclaims")).isFalse();
        assertThat(may("controller", "delete", "namespaces")).isFalse();
        assertThat(may("controller", "patch", "brokerappuserconfigs")).isFalse();
    }

    private boolean may(String role, String verb, String resource) {
        String account = "system:serviceaccount:" + installation.namespace + ":pod-broker-" + role;
        return installation
                        .cluster
                        .kubectl("", "auth", "can-i", verb, resource, "-n", installation.namespace, "--as", account)
                        .exit()
                == 0;
    }

    private void assertRefused(String yaml, String why) {
        ToolRun result = installation.tryApply(yaml);
        assertThat(result.output()).contains(why);
        assertThat(result.exit()).isNotZero();
    }
}
