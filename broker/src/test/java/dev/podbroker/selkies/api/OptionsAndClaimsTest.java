package dev.podbroker.selkies.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podbroker.catalog.Choices;
import dev.podbroker.crds.Phase;
import dev.podbroker.identity.User;
import dev.podbroker.session.Session;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.session.SessionViews;
import dev.podbroker.store.Json;
import dev.podbroker.testing.Client;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

/** What users may choose through Selkies' API, and their claims on pools. */
class OptionsAndClaimsTest extends ApiFixture {

    @Test
    void optionsAreStoredWithoutStartingAnythingAndDefaultsAreNotPinned() {
        ObjectNode config = (ObjectNode) ada.get("/broker/studio/config/").json();
        assertThat(config).isEqualTo(json("""
                {"appName": "studio", "user": "%s", "imageRepo": "example.com/studio", "imageTag": "1.0", "tags": [],
                 "nodeTier": "small", "params": {"theme": "dark", "sound": "false", "note": ""}}""".formatted(user)));
        config.put("nodeTier", "large").withObject("/params").put("theme", "light");

        assertThat(said(ada.with("Content-Type", "application/json; charset=utf-8")
                        .send("POST", "/broker/studio/config", Json.text(config))))
                .isEqualTo("200 user config updated");
        ada.send("POST", "/broker/studio/config", "{\"nodeTier\": \"\", \"params\": {\"theme\": \"\"}}");

        assertThat(ada.get("/broker/studio/config").json()).isEqualTo(config);
        Session stored = broker.bean(SessionIndex.class).find(key("studio")).orElseThrow();
        assertThat(stored.choices()).isEqualTo(new Choices("large", null, null, Map.of("theme", "light")));
        assertThat(stored.wanted()).isFalse();
        ada.send("POST", "/broker/studio/", null);
        assertThat(ada.session("studio").field("nodeTier")).isEqualTo("large");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"params\": {\"theme\": \"darkish\"}}",
                "{\"params\": {\"sound\": \"yes\"}}",
                "{\"params\": {\"note\": \"a\\nhostNetwork: true\"}}",
                "{\"params\": {\"other\": \"x\"}}",
                "{\"params\": []}",
                "{\"nodeTier\": \"huge\"}",
                "{\"imageRepo\": \"example.com/studio-too\"}",
                "{\"imageTag\": \"a b\"}",
                "{\"imageTag\": 1.10}",
                "[]",
                "{",
                ""
            })
    void aBadOptionIsRefusedAndNothingIsStored(String body) {
        assertThat(ada.send("POST", "/broker/studio/config", body).field("code"))
                .isEqualTo("400");
        assertThat(broker.bean(SessionIndex.class).find(key("studio"))).isEmpty();
    }

    @Test
    void aBundleIsGivenNoTextThatCouldBecomeYamlAndItsEmptyPoolStoresNothing() throws IOException {
        String bundle = "bundle: {configMapRef: {name: b}}\nserviceName: web\n" + OPTIONS;
        broker.putApp("bundled", bundle);
        broker.putApp("drained", bundle + "type: deployment");

        assertThat(said(ada.send("POST", "/broker/bundled/config", "{\"params\": {\"note\": \"a: {b}\"}}")))
                .startsWith("400 note may not hold");
        assertThat(said(ada.send("POST", "/reservation-broker/drained/", null))).startsWith("404 no pod");
        assertThat(broker.bean(SessionIndex.class).of(User.of(user))).isEmpty();
    }

    @Test
    void lockedOptionsAreRefused() throws IOException {
        broker.putApp("fixed", STUCK + OPTIONS + "disableOptions: true");
        broker.putApp("strict", STUCK + OPTIONS + "enableUserConfigAuth: true\nuserWritableParams: [sound]");

        assertThat(ada.send("POST", "/broker/fixed/config", "{}").status()).isEqualTo(400);
        assertThat(ada.send("POST", "/broker/strict/config", "{\"nodeTier\": \"large\"}")
                        .status())
                .isEqualTo(400);
        assertThat(ada.send(
                                "POST",
                                "/broker/strict/config",
                                "{\"nodeTier\": \"small\", \"params\": {\"sound\": \"true\"}}")
                        .status())
                .isEqualTo(200);
    }

    @Test
    void aClaimTakesOnlyCheckedWritableParamsAndOnlyItsOwn() {
        String pool = "/reservation-broker/pool/";
        assertThat(ada.get(pool + "config").field("user")).isEmpty();
        assertThat(ada.send("POST", pool + "?theme=dark%3Breboot", null).status())
                .isEqualTo(400);

        Client.Reply claimed = ada.send("POST", pool + "?theme=light&sound=true", null);

        assertThat(said(claimed)).isEqualTo("200 assigned pod: " + key("pool").id());
        assertThat(claimed.header("Set-Cookie")).isNull();
        assertThat(ada.session("pool").json().path("params")).isEqualTo(json("{\"theme\": \"light\"}"));
        assertThat(said(ada.send("POST", pool, null)))
                .isEqualTo("200 pod for " + user + ": " + key("pool").id());
        assertThat(said(ada.get(pool))).isEqualTo("201 waiting");
        assertThat(said(ada.send("DELETE", pool, null))).isEqualTo("200 shutdown");

        assertThat(said(ada.send("POST", pool, null))).startsWith("200 assigned pod");
        assertThat(ada.session("pool").json().at("/params/theme").asString()).isEqualTo("dark");
    }

    @Test
    void aClaimThatGetsNoPodLeavesNoWishBehind() throws IOException {
        broker.putApp("full", STUCK + "type: deployment\nmaxSessions: 1");
        broker.client().as("first@example.com").send("POST", "/reservation-broker/full/", null);

        assertThat(ada.send("POST", "/reservation-broker/full/", null).status()).isEqualTo(404);
        await().atMost(PATIENCE)
                .until(() -> broker.bean(SessionViews.class).of(key("full")).phase() == Phase.STOPPED);
    }
}
