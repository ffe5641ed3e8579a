package dev.podbroker.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.crds.AppSpec;
import dev.podbroker.store.Json;
import dev.podbroker.testing.Samples;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class SnapshotsTest {
    private static final String PLAIN = "defaultRepo: r\n";
    private static final String RULES = """
            displayName: Now
            authorizedGroups: [staff]
            egress: {mode: none}
            maxSessions: 3
            maxAge: 1h
            """;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "defaultTag: b",
                "container: {port: 81}",
                "podTemplate: {spec: {priority: 1}}",
                "home: {size: 1Gi}",
                "provides: {secrets: [key]}",
                "appEnv: [{name: A, value: b}]",
                "nodeTiers: [{name: small, resources: {limits: {cpu: 1}}}]",
                "userParams: [{name: theme, default: dark}]",
                "idle: {probe: {path: status, field: at}}",
                "idle: {traffic: false}",
                "shutdownHooks: [{command: sync}]\nshutdownTimeout: 1m"
            })
    void eachPartOfWhatRunsMakesARevisionThatCanBeGoneBackToAndFrom(String part) {
        App with = Samples.app(PLAIN + part);
        App without = Samples.app(PLAIN);
        assertThat(with.revision()).isNotEqualTo(without.revision());

        assertThat(restored(PLAIN + RULES, with))
                .isEqualTo(Json.tree(Samples.app(PLAIN + RULES + part).spec()));
        AppSpec back = Snapshots.restore(with.spec(), Snapshots.of(without.spec()));
        assertThat(Samples.app(Json.text(back)).revision()).isEqualTo(without.revision());
    }

    @Test
    void whatOnlyMakesSenseForTheNewRevisionGoesWithItAndTodaysTimeoutStays() {
        App old = Samples.app("nodeTiers: [{name: a}, {name: b}]\ndefaultTier: b\nidle: {timeout: 1m}");
        String now = """
                nodeTiers: [{name: a, maxSessions: 2}, {name: c}]
                defaultTier: c
                userParams: [{name: theme}]
                userWritableParams: [theme]
                idle: {timeout: 5m, traffic: false}""";

        assertThat(restored(now, old)).isEqualTo(Json.tree(Samples.yaml("""
                nodeTiers: [{name: a, maxSessions: 2}, {name: b}]
                defaultTier: b
                userWritableParams: []
                idle: {timeout: 5m}""")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"size: 5Gi, ", ""})
    void homesKeepTodaysSize(String size) {
        App old = Samples.app("home: {size: 500Gi, mountPath: /old}");

        assertThat(restored("home: {" + size + "mountPath: /new}", old))
                .isEqualTo(Json.tree(Samples.yaml("home: {" + size + "mountPath: /old}")));
    }

    private static JsonNode restored(String now, App then) {
        return Json.tree(Snapshots.restore(Samples.app(now).spec(), Snapshots.of(then.spec())));
    }
}
