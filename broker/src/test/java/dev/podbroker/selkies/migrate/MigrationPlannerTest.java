package dev.podbroker.selkies.migrate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.catalog.Choices;
import dev.podbroker.crds.SessionSpec;
import dev.podbroker.crds.SessionStatus;
import dev.podbroker.crds.UserSpec;
import dev.podbroker.store.Digests;
import dev.podbroker.store.Json;
import dev.podbroker.store.Stored;
import dev.podbroker.testing.Samples;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MigrationPlannerTest {
    private static final String BROKER = "lab";
    private static final String LOWER = "ada@example.com";
    private static final String UPPER = "Ada@Example.com";
    private static final String PODS = """
            apiVersion: apps/v1
            kind: StatefulSet
            metadata: {name: svc}
            {{if eq .UserParams.keep "true"}}
            spec: {volumeClaimTemplates: [{metadata: {name: persist}}]}
            {{end}}
            """;

    private String spec = """
            bundle: {configMapRef: {name: files}}
            serviceName: svc
            defaultRepo: example.com/web
            userParams: [{name: sound, type: bool}, {name: keep, type: bool}, {name: note}]
            nodeTiers: [{name: small}, {name: large}]
            """;
    private final Map<String, Map<String, String>> configMaps =
            new HashMap<>(Map.of("files", Map.of("resource-pods.yaml.tmpl", PODS)));
    private final List<Stored<SessionSpec, SessionStatus>> configs = new ArrayList<>();
    private final List<Stored<UserSpec, Void>> users = new ArrayList<>();
    private final List<ObjectMeta> namespaces = new ArrayList<>();
    private final List<ObjectMeta> workloads = new ArrayList<>();
    private final List<ObjectMeta> claims = new ArrayList<>();

    @Test
    void choicesThatWouldBlockALaunchStayBehindAndAreListed() {
        config(
                namespace(LOWER),
                "user: " + LOWER
                        + ", nodeTier: large, params: {sound: yes please, keep: 'true', note: 'a: b', gone: x}");
        Plan plan = plan();
        assertThat(plan.moves())
                .singleElement()
                .satisfies(move -> assertThat(Choices.of(move.spec()))
                        .isEqualTo(new Choices("large", null, null, Map.of("keep", "true"))));
        assertThat(notes(Plan.Topic.SKIPPED))
                .hasSize(3)
                .asString()
                .contains("params.sound", "params.note", "params.gone");
    }

    @Test
    void aHomeTurnsOnTheSwitchThatMountsItUnlessItWasSavedAsOff() {
        home(LOWER);
        assertThat(plan().moves().get(0).spec().params).isEqualTo(Map.of("keep", "true"));
        config(namespace(LOWER), "user: " + LOWER + ", params: {keep: 'false'}");
        assertThat(plan().moves().get(0).spec().params).isEqualTo(Map.of("keep", "false"));
        assertThat(notes(Plan.Topic.DIFFERS)).singleElement().asString().contains("is kept, but is not mounted");
    }

    @Test
    void whatNamesAnotherOwnerThanItsNamespaceIsNotBelieved() {
        config(namespace("mallory@example.com"), "user: " + LOWER + ", state: Running");
        running(LOWER).setNamespace(namespace("mallory@example.com"));
        assertThat(plan().moves()).isEmpty();
        assertThat(notes(Plan.Topic.SKIPPED)).hasSize(2);
    }

    @Test
    void onlyChoicesComeFromAnOldConfig() {
        config(
                namespace(LOWER),
                "user: " + LOWER + ", state: Running, deleteHome: x, shares: [{user: a}], sessionName: b");
        assertThat(Json.tree(plan().moves().get(0).spec()))
                .isEqualTo(Json.tree(Map.of("appName", "web", "user", LOWER, "state", "Stopped")));
    }

    @Test
    void anotherBrokersUsersAreLeftAlone() {
        home(UPPER);
        running(UPPER);
        namespaces.forEach(namespace -> namespace.getLabels().put("app.broker/broker", "other"));
        assertThat(plan()).isEqualTo(new Plan(List.of(), List.of(), List.of()));
    }

    @Test
    void whatThisBrokerStartedIsNotSelkies() {
        running(LOWER).getAnnotations().put(Inventory.RUN_ANNOTATION, "1");
        assertThat(plan()).isEqualTo(new Plan(List.of(), List.of(), List.of()));
    }

    @Test
    void ofTwoSpellingsTheOneWithFilesKeepsItsId() {
        home(UPPER);
        running(LOWER);
        assertThat(plan().pins())
                .singleElement()
                .satisfies(pin -> assertThat(pin.spelling().id()).isEqualTo(id(UPPER)));
        assertThat(plan().moves()).extracting(Plan.Move::name).containsExactly("web-" + id(UPPER));
        assertThat(notes(Plan.Topic.SKIPPED)).singleElement().asString().contains(id(LOWER), "goes on running");
        assertThat(notes(Plan.Topic.DIFFERS))
                .singleElement()
                .asString()
                .startsWith(UPPER + ": templates see this address in lower case");
    }

    @ParameterizedTest
    @ValueSource(strings = {"files", "session", "pin"})
    void anIdThatIsInUseIsNeverChanged(String use) {
        home(UPPER);
        switch (use) {
            case "files" -> claims.add(metadata(namespace(LOWER), "home-other-" + id(LOWER), ""));
            case "session" -> config(BROKER, "user: " + LOWER + ", state: Running");
            default ->
                users.add(Stored.read(
                        metadata(BROKER, Samples.ADA.recordName(), ""),
                        Map.of("user", LOWER, "id", "0123456789"),
                        null,
                        UserSpec.class,
                        Void.class));
        }
        assertThat(plan().pins()).isEmpty();
        assertThat(plan().moves()).isEmpty();
        assertThat(notes(Plan.Topic.SKIPPED)).singleElement().asString().contains("persist-web-" + id(UPPER));
    }

    @ParameterizedTest
    @CsvSource({"'state: Stopped', 1", "'state: Stopped, run: 1', 0", "'state: Running', 0"})
    void aSessionOfOursIsMarkedAsRunningOnlyIfItNeverRan(String state, int moves) {
        running(LOWER);
        config(BROKER, "user: " + LOWER + ", " + state);
        assertThat(plan().moves()).hasSize(moves).allMatch(move -> move.existing() != null);
    }

    @Test
    void aRunningSessionThatWouldBeRefusedIsPointedOut() {
        spec += "authorizedUsers: ['@example.com']\neditors: ['^ada']";
        running(LOWER);
        assertThat(notes(Plan.Topic.DIFFERS))
                .satisfiesExactly(
                        note -> assertThat(note).contains("its pod goes on running", "is not among the users"),
                        note -> assertThat(note)
                                .contains("spec.authorizedUsers: '@example.com'", "leaves out " + LOWER),
                        note -> assertThat(note).contains("spec.editors: '^ada'"),
                        note -> assertThat(note).contains("publishing"));
    }

    @Test
    void settingsAndAppsThatWillDifferAreListed() {
        spec += "authorization: {configMapRef: {name: gone}}";
        configMaps.put(
                "pod-broker-config",
                Map.of(
                        "POD_BROKER_PARAM_AuthorizedUserRepoPattern",
                        "gcr.io",
                        "POD_BROKER_PARAM_UsernameHeader",
                        "x-name"));
        assertThat(notes(Plan.Topic.DIFFERS))
                .satisfiesExactly(
                        note -> assertThat(note).startsWith("AuthorizedUserRepoPattern: 'gcr.io'"),
                        note -> assertThat(note).startsWith("UsernameHeader"),
                        note -> assertThat(note).contains("cannot be launched", "the ConfigMap gone does not exist"));
    }

    private Plan plan() {
        return MigrationPlanner.plan(new Inventory(
                BROKER,
                Map.of("web", Samples.app(spec)),
                configMaps,
                configs,
                users,
                namespaces,
                workloads,
                claims,
                true,
                null));
    }

    private List<String> notes(Plan.Topic topic) {
        return plan().notes().stream()
                .filter(note -> note.topic() == topic)
                .map(note -> note.subject() + ": " + note.text())
                .toList();
    }

    private String namespace(String user) {
        namespaces.add(metadata(null, "user-" + id(user), user));
        return "user-" + id(user);
    }

    private void config(String namespace, String fields) {
        configs.add(Stored.read(
                metadata(namespace, "any", ""),
                Samples.yaml("{appName: web, " + fields + "}"),
                null,
                SessionSpec.class,
                SessionStatus.class));
    }

    private void home(String user) {
        claims.add(metadata(namespace(user), "persist-web-" + id(user) + "-svc-0", user));
    }

    private ObjectMeta running(String user) {
        ObjectMeta workload = metadata(namespace(user), "web-" + id(user) + "-svc", user);
        workload.setLabels(Map.of(Inventory.APP_LABEL, "web", Inventory.INSTANCE_LABEL, "web-" + id(user)));
        workloads.add(workload);
        return workload;
    }

    private static String id(String user) {
        return Digests.sha1(user).substring(0, 10);
    }

    private static ObjectMeta metadata(String namespace, String name, String user) {
        return new ObjectMetaBuilder()
                .withNamespace(namespace)
                .withName(name)
                .addToAnnotations(Inventory.USER_ANNOTATION, user)
                .build();
    }
}
