package dev.podbroker.cluster;

import static dev.podbroker.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.store.Json;
import dev.podbroker.testing.Client;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What a gateway has a controller do for it, each in its own process and under its own rights, on real pods. */
class InspectionIT extends ClusterFixture {
    @Test
    void aPodsLogIsReadByContainerAndCursorAndItsEventsAreThere() {
        Person ada = person();
        String app = addApp(
                "printf '\\033[1mtoken\\033[0m=%s\\n' $BROKER_SECRET; mkdir cgi-bin;"
                        + " printf '#!/bin/sh\\necho\\nseq 3 > /proc/1/fd/1\\n' > cgi-bin/say; chmod +x cgi-bin/say",
                init("echo prepared"));
        ada.client().run(app);
        String logs = "/api/v1/sessions/" + app + "/logs";

        JsonNode first = eventually()
                .until(() -> ada.client().get(logs).json(), log -> !lines(log).isEmpty());
        assertThat(lines(first)).containsExactly("token=[secret]");
        assertThat(first.path("containers").toString()).isEqualTo("[\"app\",\"setup\"]");
        assertThat(lines(ada.client().get(logs + "?container=setup").json())).containsExactly("prepared");

        fetch(ada, app, "cgi-bin/say");
        String after = logs + "?after=" + first.path("cursor").asString();
        JsonNode next = eventually()
                .until(() -> ada.client().get(after).json(), log -> lines(log).contains("3"));
        assertThat(lines(next)).containsExactly("1", "2", "3");
        assertThat(next.path("truncated").asBoolean()).isFalse();
        assertThat(lines(ada.client()
                        .get(logs + "?after=" + next.path("cursor").asString())
                        .json()))
                .isEmpty();
        assertThat(ada.client().get(logs + "?tail=1").body()).contains("[\"3\"]", "\"truncated\":true");

        eventually()
                .untilAsserted(() -> assertThat(operator()
                                .get("/api/v1/admin/sessions/" + ada.sessionId(app) + "/events")
                                .json()
                                .path("items")
                                .valueStream()
                                .map(event -> event.path("object").asString() + " "
                                        + event.path("reason").asString()))
                        .contains("Session Running", "Pod/" + ada.sessionId(app) + " Started"));
        assertThat(operator().get("/_broker/admin/apps/" + app + "/revisions").body())
                .contains("Current");
    }

    @Test
    void theLogOfAFailedInitContainerOutlivesThePodAndGoesWithTheSession() {
        Person ada = person();
        String app = addApp("", init("seq 50; exit 3"));

        assertThat(ada.client().launch(app).field("phase")).isEqualTo("Failed");
        eventually().until(() -> pod(ada, app) == null);

        JsonNode log = eventually()
                .until(
                        () -> ada.client()
                                .get("/api/v1/sessions/" + app + "/logs")
                                .json(),
                        read -> read.path("source").asString().equals("saved"));
        assertThat(log.path("container").asString()).isEqualTo("setup");
        assertThat(lines(log)).hasSize(50);

        String uid = installation
                .resource("brokerappuserconfigs", ada.sessionId(app))
                .at("/metadata/uid")
                .asString();
        assertThat(installation.kubectl(
                        "get", "secret", "pod-broker-log-" + uid, "-o=jsonpath={.metadata.ownerReferences[*].uid}"))
                .isEqualTo(uid);
    }

    @Test
    void aWarmPodsLogIsItsClaimantsAndItsSecretIsMasked() {
        String app = addApp("echo $BROKER_SECRET on $(hostname)", "warmPool: {size: 1}");
        eventually()
                .until(() -> installation
                                .resource("brokerappconfigs", app)
                                .at("/status/warmPool/ready")
                                .asInt(0)
                        == 1);
        String warm = admin.pods()
                .inNamespace("pool-" + app)
                .list()
                .getItems()
                .get(0)
                .getMetadata()
                .getName();
        Person ada = person();
        ada.client().run(app);

        assertThat(lines(ada.client().get("/api/v1/sessions/" + app + "/logs").json()))
                .containsExactly("[secret] on " + warm);
    }

    @Test
    void theHomeOfADeletedSessionIsPurgedAndOneInUseIsNot() {
        Person ada = person();
        Person bob = person();
        String app = addApp("", "home: {size: 1Gi}");
        List.of(ada, bob).forEach(person -> click(person, app));
        List.of(ada, bob).forEach(person -> person.client().run(app));
        installation.kubectl("delete", "bauc", ada.sessionId(app));

        JsonNode homes = eventually()
                .until(
                        () -> operator().get("/api/v1/admin/homes?app=" + app).json(),
                        list -> Set.copyOf(list.findValuesAsString("state")).equals(Set.of("SessionDeleted", "InUse")));
        assertThat(homes.path("bytes").asLong()).isEqualTo(2L << 30);
        JsonNode plan = post("dry-run", Map.of("uids", homes.findValuesAsString("uid")));
        assertThat(plan.path("items").findValuesAsString("user")).containsExactly(ada.address());

        JsonNode report = post(
                "purge", Map.of("uids", plan.path("items").findValuesAsString("uid"), "confirm", plan.path("confirm")));

        assertThat(report.findValuesAsString("outcome")).containsExactly("deleted");
        eventually()
                .until(() -> admin.persistentVolumeClaims()
                        .inNamespace(ada.namespace())
                        .list()
                        .getItems()
                        .isEmpty());
        assertThat(admin.persistentVolumeClaims()
                        .inNamespace(bob.namespace())
                        .list()
                        .getItems())
                .singleElement()
                .matches(claim -> !claim.isMarkedForDeletion());
        eventually()
                .until(() -> platform()
                        .controller()
                        .output()
                        .contains("\"action\":\"purge-home\",\"target\":\"" + ada.address()));
    }

    private Client operator() {
        return client().as(Platform.ADMIN);
    }

    private JsonNode post(String step, Map<String, Object> body) {
        return operator()
                .send("POST", "/api/v1/admin/homes/" + step, Json.text(body))
                .json();
    }

    private static String init(String script) {
        return "podTemplate: {spec: {initContainers: [{name: setup, image: \"" + Cluster.BUSYBOX
                + ":1\", command: [sh, -c, \"" + script + "\"]}]}}";
    }

    private static List<String> lines(JsonNode log) {
        return log.path("lines").valueStream().map(JsonNode::asString).toList();
    }
}
