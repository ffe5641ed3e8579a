package dev.podbroker.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.podbroker.store.Json;
import dev.podbroker.testing.Client;
import dev.podbroker.testing.HomeApp;
import dev.podbroker.testing.LocalBroker;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.web.reactive.result.method.annotation.RequestMappingHandlerMapping;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The document that the broker serves, against the routes that it has and the replies that it gives. */
class OpenApiTest {
    private static LocalBroker broker;
    private static Client admin;
    private static JsonNode served;

    private final Described api = new Described(served);

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        broker = new LocalBroker(
                folder,
                "--broker.auth=header",
                "--broker.admin=ada@example.com",
                "--broker.editor.users=ada@example.com",
                "--broker.turn.urls=turn:127.0.0.1:3478",
                "--broker.turn.secret=a-secret-of-some-length");
        broker.putApp("sample", HomeApp.spec() + """
                home: {size: 1Gi}
                nodeTiers: [{name: small, costPerHour: 0.5, resources: {requests: {cpu: 1}}}]
                userParams: [{name: theme, default: dark}]
                """);
        broker.putApp("missing", SampleApps.NOT_INSTALLED);
        admin = broker.client().as("ada@example.com", "staff");
        served = admin.get("/api/v1/openapi.json").json();
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    @Test
    void describesEveryRouteAndNoOther() {
        List<String> routes = broker.bean(RequestMappingHandlerMapping.class).getHandlerMethods().keySet().stream()
                .flatMap(mapping -> mapping.getPatternsCondition().getPatterns().stream()
                        .filter(pattern -> pattern.getPatternString().startsWith("/api/"))
                        .flatMap(pattern -> mapping.getMethodsCondition().getMethods().stream()
                                .map(method -> method + " " + pattern.getPatternString())))
                .distinct()
                .toList();

        assertThat(api.operations())
                .extracting(Described.Operation::route)
                .as("the routes in broker/src/main/resources/openapi")
                .containsExactlyInAnyOrderElementsOf(routes);
    }

    @Test
    void everyOperationIsNamedAndEveryReferenceLeadsSomewhere() {
        assertThat(api.operations())
                .extracting(Described.Operation::id)
                .doesNotHaveDuplicates()
                .doesNotContain("");
        assertThat(api.operations()).allSatisfy(operation -> {
            assertThat(operation.spec().path("summary").asString("")).isNotBlank();
            assertThat(operation.parameters())
                    .filteredOn(parameter -> parameter.path("in").asString().equals("path"))
                    .extracting(parameter -> parameter.path("name").asString())
                    .containsExactlyInAnyOrderElementsOf(Pattern.compile("\\{(\\w+)}")
                            .matcher(operation.path())
                            .results()
                            .map(match -> match.group(1))
                            .toList());
        });
        assertThat(served.findValuesAsString("$ref"))
                .isNotEmpty()
                .allMatch(reference -> served.at(reference.substring(1)).isObject());
    }

    @Test
    void realRepliesHaveTheFieldsThatAreDescribed() {
        Client bob = broker.client().as("bob@example.com");
        JsonNode session = api.call(
                admin, "launchSession", "{\"nodeTier\": \"small\", \"params\": {\"theme\": \"light\"}}", "wait=2m");
        assertThat(session.path("phase").asString()).isEqualTo("Running");
        api.call(admin, "restartSession", null, "wait=2m");
        api.call(admin, "extendSession", null, "for=2h");
        api.call(admin, "share", "{\"user\": \"bob@example.com\", \"lifetime\": \"1h\"}");
        api.call(admin, "createToken", "{\"name\": \"laptop\", \"lifetime\": \"1d\"}");
        assertThat(api.call(bob, "listInvitations", null).path("items")).hasSize(1);

        api.operations().stream()
                .filter(operation -> operation.method().equals("GET"))
                .forEach(operation -> api.call(admin, operation.id(), null));

        api.call(admin, "actOnUser", null, "address=bob@example.com", "action=sign-out");
        api.call(admin, "setBanner", "{\"message\": \"Hello\", \"until\": \"2999-01-01T00:00:00Z\"}");
        api.call(admin, "removeBanner", null);
        String yaml = EditorTest.app("typed");
        api.call(admin, "reviewApp", Json.text(Map.of("yaml", yaml)));
        api.call(admin, "reviewApp", Json.text(Map.of("yaml", yaml + "  hat: 1\n")));
        JsonNode version =
                api.call(admin, "registerApp", Json.text(Map.of("yaml", yaml))).get("version");
        api.call(admin, "replaceAppSource", Json.text(Map.of("yaml", yaml, "version", version)), "app=typed");
        api.call(admin, "revokeToken", null, "name=laptop");
        api.call(admin, "revokeShare", null, "user=bob@example.com");
        JsonNode stopped = api.call(admin, "stopSession", null, "wait=2m");
        api.call(admin, "stopAnySession", null);
        api.call(admin, "stopSessions", "{\"ids\": [%s, \"none-such\"]}".formatted(stopped.path("id")));
        JsonNode plan =
                api.call(admin, "planPurge", "{\"uids\": [%s, \"none-such\"]}".formatted(stopped.at("/home/uid")));
        api.call(admin, "deleteHome", null, "confirm=" + stopped.at("/home/uid").asString());
        api.call(
                admin,
                "purgeHomes",
                "{\"uids\": [%s], \"confirm\": %s}".formatted(stopped.at("/home/uid"), plan.path("confirm")));
        api.call(admin, "deleteSession", null, "confirm=" + stopped.path("id").asString());

        assertThat(api.untried()).as("Call each of these in this test").isEmpty();
    }

    @Test
    void refusalsAreProblemDocuments() {
        assertThat(List.of(
                        api.refusal(broker.client(), "getOpenApi", null),
                        api.refusal(admin, "getSession", null, "app=none-such"),
                        api.refusal(admin, "launchSession", "{\"nodeTier\": \"vast\"}")))
                .extracting(problem -> problem.path("status").asInt())
                .containsExactly(401, 404, 400);
    }

    @Test
    void aFieldTooManyOrTooFewWouldBeNoticed() {
        JsonNode schema =
                api.resolved(served.at("/paths/~1api~1v1~1me/get/responses/200/content/application~1json/schema"));
        ObjectNode me = (ObjectNode) admin.get("/api/v1/me").json();

        assertThat(api.faults(schema, me)).isEmpty();
        assertThat(api.faults(schema, me.deepCopy().put("hat", 1)))
                .singleElement()
                .asString()
                .contains("hat");
        assertThat(api.faults(schema, me.without("admin")))
                .singleElement()
                .asString()
                .contains("admin");
    }

    @Test
    void twoTopicsCannotDefineOneName() {
        String part = "components: {schemas: {Thing: {type: string}}}";

        assertThatIllegalStateException()
                .isThrownBy(() -> OpenApi.merged(new TreeMap<>(Map.of("one", part, "two", part))))
                .withMessage("openapi/two.yaml defines Thing a second time");
    }
}
