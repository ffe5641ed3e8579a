package dev.podbroker.web;

import static dev.podbroker.web.ConsoleSite.ADMIN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.podbroker.cli.Printed;
import dev.podbroker.editor.EditorCalls;
import dev.podbroker.identity.Caller;
import dev.podbroker.identity.User;
import dev.podbroker.store.Json;
import dev.podbroker.testing.AuditLog;
import dev.podbroker.testing.Client;
import dev.podbroker.testing.SampleBundles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The editor's API in local mode, over real sockets and files. */
class EditorTest {
    private static final String SOURCES = "/api/v1/admin/app-sources";
    private static final String REVIEWS = "/api/v1/admin/app-reviews";

    private static ConsoleSite site;

    static String app(String name) {
        return """
                apiVersion: gcp.solutions/v1
                kind: BrokerAppConfig
                metadata:
                  name: %s
                spec:
                  displayName: First # as users see it
                  defaultRepo: example.com/app
                  container:
                    port: 8080
                    command: [sleep, "60"]
                """.formatted(name);
    }

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        site = new ConsoleSite(
                folder,
                "--broker.session-domain=localhost",
                "--broker.admin-group=admins",
                "--broker.editor.users=" + ADMIN,
                "--broker.editor.groups=platform");
    }

    @AfterAll
    static void stop() {
        site.close();
    }

    @Test
    void everyRouteTakesAnAdminWhoIsAlsoAnEditor() {
        for (String route : List.of(
                "GET /_broker/admin/new-app",
                "GET /_broker/admin/apps/any/edit",
                "POST " + REVIEWS,
                "POST " + SOURCES,
                "GET " + SOURCES + "/any",
                "PUT " + SOURCES + "/any")) {
            String[] parts = route.split(" ", -1);
            assertThat(site.as("bob@example.com", "admins")
                            .send(parts[0], parts[1], "")
                            .refusal())
                    .as(route)
                    .isEqualTo("403 NotEditor");
            assertThat(site.as("cy@example.com", "platform")
                            .send(parts[0], parts[1], "")
                            .refusal())
                    .as(route)
                    .isEqualTo("403 NotAdmin");
        }
        assertThat(site.as("bob@example.com", "admins")
                        .get("/_broker/admin/apps")
                        .body())
                .doesNotContain("new-app");
        assertThat(site.as("di@example.com", "admins", "platform")
                        .get("/_broker/admin/apps")
                        .body())
                .contains("new-app");
    }

    @Test
    void theControllerJudgesTheRightItself() {
        Caller bob = new Caller(User.of("bob@example.com"), Set.of("admins"));
        EditorCalls pastTheGateway = site.broker.bean(EditorCalls.class);

        assertThatThrownBy(() -> pastTheGateway.create(bob, app("smuggled"))).hasMessageContaining("may not edit apps");
        assertThatThrownBy(() -> pastTheGateway.replace(bob, "any", app("any"), "1"))
                .hasMessageContaining("may not edit apps");
        assertThat(file("smuggled")).doesNotExist();
    }

    @Test
    void aReviewPlacesEachFindingOnItsLine() {
        JsonNode review = review("\n\n" + app("slips").replace("port:", "prot:") + "  idle: {timeout: soon}\n");

        assertThat(review.path("valid").asBoolean()).isFalse();
        assertThat(review.path("findings")
                        .valueStream()
                        .map(found ->
                                found.get("line") + " " + found.path("field").asString()))
                .contains("11 spec.container.prot", "13 spec.idle.timeout");
        assertThat(review.path("objects")).isEmpty();
    }

    @Test
    void thePreviewIsWhatRenderPrints(@TempDir Path folder) throws IOException {
        String yaml = app("shown") + "  home: {size: 1Gi}\n";
        Path file = Files.writeString(folder.resolve("shown.yaml"), yaml);
        String printed =
                Printed.by("render", file, "--user=" + ADMIN, "--routing=host").out();

        String previewed = String.join("", review(yaml).path("objects").findValuesAsString("yaml"));

        assertThat(previewed).contains("PersistentVolumeClaim").isEqualTo(printed);
        assertThat(file("shown")).doesNotExist();
    }

    @Test
    void aBundleIsPreviewedOnceTheBrokerHasItsConfigMap() throws IOException {
        String yaml = SampleBundles.notes("bundled", "");
        assertThat(review(yaml).path("noObjects").asString("")).contains("cannot be rendered");

        Files.writeString(file("bundle"), SampleBundles.notesBundle("bundled", Map.of()));

        await().untilAsserted(() ->
                assertThat(review(yaml).findValuesAsString("kind")).contains("StatefulSet"));
    }

    @Test
    void whatIsNotOneAppIsNeitherValidNorStored() {
        Map.of(
                        "",
                        "must be one BrokerAppConfig",
                        "a: [",
                        "not valid YAML",
                        "kind: Pod",
                        "must be one BrokerAppConfig",
                        app("one") + "---\nkind: Secret\n",
                        "a second document",
                        app("../up"),
                        "metadata.name",
                        app("helm").replace("metadata:", "metadata:\n  labels: {app.kubernetes.io/managed-by: Helm}"),
                        "managed by Helm")
                .forEach((yaml, cause) -> {
                    Client.Reply reply = register(yaml);
                    assertThat(reply.refusal()).as(yaml).isEqualTo("400 InvalidApp");
                    assertThat(reply.field("detail")).contains(cause);
                    assertThat(review(yaml).path("valid").asBoolean()).isFalse();
                });
        assertThat(register("#".repeat(70_000)).refusal()).isEqualTo("413 BodyTooLarge");
        assertThat(site.admin.send("POST", SOURCES, "{}").refusal()).isEqualTo("400 InvalidField");
    }

    @Test
    void aRegisteredAppIsAFileAndIsAuditedAndOverwritesNothing() throws IOException {
        Files.writeString(file("notes"), "kind: Notes\n");

        assertThat(register(app("fresh")).status()).isEqualTo(201);

        assertThat(file("fresh")).hasContent(app("fresh"));
        assertThat(site.admin.appNames()).contains("fresh");
        assertThat(register(app("fresh")).refusal()).isEqualTo("409 AppExists");
        assertThat(register(app("notes")).refusal()).isEqualTo("409 FileExists");
        AuditLog.of(site.broker).await("app-register", "app", "fresh", "user", ADMIN, "outcome", "done");
        AuditLog.of(site.broker).await("app-register", "app", "notes", "outcome", "failed");
        AuditLog.of(site.broker).await("app-stored", "app", "fresh", "user", ADMIN);
    }

    @Test
    void aSaveChangesOneDocumentAndLosesNoOtherEdit() throws IOException {
        String text = "# Ours\n---\n" + app("left") + "--- # next\n" + app("middle") + "---\nkind: Notes\n";
        Files.writeString(file("several"), text.replace("\n", "\r\n"));
        Files.setPosixFilePermissions(file("several"), PosixFilePermissions.fromString("rw-rw----"));
        Client.Reply left = site.admin.get(SOURCES + "/left");
        Client.Reply middle = site.admin.get(SOURCES + "/middle");
        assertThat(middle.field("yaml")).isEqualTo(app("middle"));

        assertThat(save(left, app("left").replace("First", "Second").strip()).status())
                .isEqualTo(200);
        assertThat(save(middle, app("renamed")).field("detail")).contains("must stay middle");
        assertThat(save(middle, app("middle").replace("First", "Second")).status())
                .isEqualTo(200);
        assertThat(save(middle, app("middle").replace("First", "Late")).refusal())
                .isEqualTo("409 EditConflict");

        assertThat(Files.readString(file("several")))
                .isEqualTo(text.replace("First", "Second").replace("\n", "\r\n"));
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file("several"))))
                .isEqualTo("rw-rw----");
        AuditLog.of(site.broker).await("app-edit", "app", "middle", "user", ADMIN, "outcome", "done");
    }

    @Test
    void aFileThatNoLongerParsesCanBeMended() throws IOException {
        register(app("torn"));
        Files.writeString(file("torn"), "spec: [\n");

        assertThat(save(site.admin.get(SOURCES + "/torn"), app("torn")).status())
                .isEqualTo(200);
        assertThat(file("torn")).hasContent(app("torn"));
    }

    @Test
    void anAppThatCannotBeSavedHereSaysWhereToGo() throws IOException {
        Files.writeString(
                file("fluxed"),
                app("fluxed").replace("metadata:", "metadata:\n  labels: {kustomize.toolkit.fluxcd.io/name: apps}"));
        Files.writeString(
                file("listed"), "kind: List\nitems:\n-\n" + app("listed").indent(2));
        Files.writeString(file("frozen"), app("frozen"));
        Files.setPosixFilePermissions(file("frozen"), PosixFilePermissions.fromString("r--r--r--"));

        Map.of("fluxed", "ManagedElsewhere", "listed", "SharedDocument", "frozen", "ReadOnly")
                .forEach((name, reason) -> {
                    Client.Reply source = site.admin.get(SOURCES + "/" + name);
                    assertThat(source.json().at("/readOnly/reason").asString()).isEqualTo(reason);
                    assertThat(save(source, app(name).replace("First", "Second"))
                                    .refusal())
                            .isEqualTo("409 " + reason);
                    assertThat(file(name)).content().contains("First");
                });
        assertThat(site.admin.get(SOURCES + "/none-such").refusal()).isEqualTo("404 AppNotFound");
    }

    private static Path file(String name) {
        return site.broker.apps().resolve(name + ".yaml");
    }

    private static JsonNode review(String yaml) {
        return site.admin.send("POST", REVIEWS, Json.text(Map.of("yaml", yaml))).json();
    }

    private static Client.Reply register(String yaml) {
        return site.admin.send("POST", SOURCES, Json.text(Map.of("yaml", yaml)));
    }

    private static Client.Reply save(Client.Reply source, String yaml) {
        return site.admin.send(
                "PUT",
                SOURCES + "/" + source.field("name"),
                Json.text(Map.of("yaml", yaml, "version", source.field("version"))));
    }
}
