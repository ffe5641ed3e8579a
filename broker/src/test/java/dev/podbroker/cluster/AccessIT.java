package dev.podbroker.cluster;

import static dev.podbroker.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.testing.Client;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The same rules hold whether a session is asked for by the API or by kubectl. */
class AccessIT extends ClusterFixture {

    static Stream<Arguments> refusals() {
        String tiers = "nodeTiers: [{name: small}, {name: big}]\n";
        String theme = "userParams: [{name: theme, default: dark, regexp: dark|light}]\n";
        return Stream.of(
                Arguments.of("authorizedUsers: [example.com, ada]", "{}", 403, "NotAuthorized"),
                Arguments.of("authorizedGroups: [science]", "{}", 403, "NotAuthorized"),
                Arguments.of("disabled: true", "{}", 403, "AppDisabled"),
                Arguments.of(
                        "nodeTiers: [{name: small}, {name: gpu, authorizedGroups: [ml]}]",
                        "{\"nodeTier\": \"gpu\"}",
                        403,
                        "TierNotAllowed"),
                Arguments.of(tiers + "disableOptions: true", "{\"nodeTier\": \"big\"}", 403, "OptionNotWritable"),
                Arguments.of(
                        tiers + "enableUserConfigAuth: true\nuserWritableFields: [nodeTier]",
                        "{\"imageTag\": \"2\"}",
                        403,
                        "OptionNotWritable"),
                Arguments.of(
                        theme + "enableUserConfigAuth: true",
                        "{\"params\": {\"theme\": \"light\"}}",
                        403,
                        "OptionNotWritable"),
                Arguments.of("", "{\"imageRepo\": \"localhost/other\"}", 403, "OptionNotWritable"),
                Arguments.of(theme, "{\"params\": {\"theme\": \"lightest\"}}", 400, "InvalidOption"),
                Arguments.of(tiers, "{\"nodeTier\": \"huge\"}", 400, "InvalidOption"));
    }

    @ParameterizedTest
    @MethodSource("refusals")
    void bothWaysAreRefusedAlike(String spec, String choices, int status, String reason) {
        Person ada = person();
        String app = addApp("", spec);

        Client.Reply refused = ada.client().send("PUT", "/api/v1/sessions/" + app, choices);
        installation.apply(session(app, app, ada.address(), choices.substring(1, choices.length() - 1)));

        assertThat(refused.status() + " " + refused.field("reason")).isEqualTo(status + " " + reason);
        assertThat(awaitStatus(app, "Failed", reason)).isEqualTo(refused.field("detail"));
        assertThat(admin.namespaces().withName(ada.namespace()).get()).isNull();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            authorizedUsers: []                              | the list is empty
            authorization: {configMapRef: {name: no-list}}   | no-list does not exist
            authorizedUsers: [".*", "(unclosed"]             | is no RE2 pattern
            """)
    void anEmptyMissingOrInvalidListClosesTheAppAndStopsNoPod(String rule, String why) {
        Person ada = person();
        Person bob = person();
        String app = addApp("", "");
        String url = ada.client().run(app);
        String uid = podUid(ada, app);

        applyApp(app, web(app, "", rule));
        installation.apply(session(app, app, bob.address(), ""));

        assertThat(readiness(app).path("reason").asString()).isEqualTo("InvalidAccessRule");
        assertThat(readiness(app).path("message").asString()).contains(why, "closed to all");
        awaitStatus(app, "Failed", "InvalidAccessRule");
        awaitWithdrawn(ada, app);
        assertThat(ada.client().visit(url).status()).isEqualTo(403);
        assertThat(bob.client().launch(app).status()).isEqualTo(403);

        applyApp(app, web(app, "", ""));
        eventually().until(() -> ada.client().visit(url).status() == 200);
        assertThat(podUid(ada, app)).isEqualTo(uid);
    }

    @Test
    void aSoundListThatDropsAUserStopsTheirSessionAlone() {
        Person ada = person();
        Person bob = person();
        String list = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: class}\ndata: {users: \"# The class\\n%s\"}\n";
        installation.apply(list.formatted(ada.address() + "\\n" + bob.address()));
        String app = addApp("", "authorization: {configMapRef: {name: class}}");
        ada.client().run(app);
        bob.client().run(app);

        installation.apply(list.formatted(ada.address()));

        awaitStatus(bob.sessionId(app), "Stopped", "AccessLost");
        assertThat(pod(bob, app)).isNull();
        assertThat(fetch(ada, app, "")).isEqualTo("hello");
    }

    @Test
    void groupsThatTheGatewaySavedHoldForKubectlToo() {
        Person ada = person("science");
        String clicked = addApp("", "authorizedGroups: [science]");
        String applied = addApp("", "authorizedGroups: [science]");

        ada.client().run(clicked);
        installation.apply(session(applied, applied, ada.address(), ""));

        awaitStatus(applied, "Running", "");
    }

    @Test
    void aLaunchThatIsRefusedForALostGroupAlsoEndsTheSession() {
        Person ada = person("science");
        String app = addApp("", "authorizedGroups: [science]");
        ada.client().run(app);

        assertThat(personAt(ada.address()).client().launch(app).status()).isEqualTo(403);

        awaitStatus(ada.sessionId(app), "Stopped", "AccessLost");
    }

    @Test
    void disablingAnAppLeavesItsSessionsRunning() {
        Person ada = person();
        String app = addApp("", "");
        ada.client().run(app);

        applyApp(app, web(app, "", "disabled: true"));
        awaitWithdrawn(ada, app);

        assertThat(person().client().launch(app).field("reason")).isEqualTo("AppDisabled");
        assertThat(fetch(ada, app, "")).isEqualTo("hello");
        ada.client().stop(app);
    }

    /** The gateway hears of an edit by a watch of its own, and so maybe after the controller. */
    private static void awaitWithdrawn(Person person, String app) {
        eventually().untilAsserted(() -> assertThat(person.client().appNames()).doesNotContain(app));
    }
}
