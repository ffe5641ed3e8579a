package dev.podbroker.selkies.routing;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.session.Route;
import dev.podbroker.settings.Routing;
import dev.podbroker.store.Json;
import dev.podbroker.testing.SharedData;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class VirtualServicesTest {
    private static final String COOKIE = "web-1_0123abc";
    private static final String TO_MAIN = "route: [{destination: {host: main, port: {number: 80}}}]";
    private static final String SOUND = "{match: [{uri: {prefix: /web/}}], " + TO_MAIN + "}";
    private static final String SERVICES = """
            kind: Service
            metadata: {name: main}
            spec: {selector: {app: main}, ports: [{port: 80, targetPort: 8082}, {port: 81}, {port: 82, protocol: UDP}]}
            ---
            kind: Service
            metadata: {name: side}
            spec: {selector: {app: side}, ports: [{port: 80, targetPort: web}]}
            ---
            kind: Service
            metadata: {name: outside}
            spec: {type: ExternalName, externalName: example.com, ports: [{port: 80}]}
            ---
            """;

    @Test
    void everyRuleOfEverySampleIsServedAndLeadsToThePodOfItsOwnSession() throws IOException {
        List<String> names;
        try (Stream<Path> folders = Files.list(SharedData.of("selkies/cases"))) {
            names = folders.map(folder -> folder.getFileName().toString()).toList();
        }
        assertThat(names).hasSizeGreaterThanOrEqualTo(10);
        for (String name : names) {
            Translation translation = Cases.translate(name);
            JsonNode context = Cases.context(name);
            assertThat(translation.unserved()).as(name).isEmpty();
            if (name.equals("vdi-pool")) {
                assertThat(translation.rules()).isEmpty();
                continue;
            }
            Pod pod = Cases.pod("own", "10.0.0.5", translation.rules().get(0).selector());
            List<Route> routes =
                    Endpoints.bind(translation.rules(), context.path("FullName").asString(), List.of(pod));
            assertThat(routes).as(name).allMatch(route -> route.endpoint().uid().equals("own"));
            assertThat(Endpoints.main(routes, "/" + context.path("App").asString() + "/")
                            .orElseThrow()
                            .address()
                            .getPort())
                    .as(name)
                    .isEqualTo(name.startsWith("jupyter") ? 8888 : 8082);

            String stored = Json.text(translation.rules());
            assertThat(stored).doesNotContain(context.path("CookieValue").asString());
            assertThat(Json.parse(stored, Rule[].class)).containsExactlyElementsOf(translation.rules());
        }
    }

    @Test
    void rulesKeepTheirOrderAndBothIdiomsLeaveNoRoute() throws IOException {
        assertThat(describe(Cases.translate("vdi-files-proxy-preview")))
                .containsExactly(
                        "/xfce-desktop/files/ / 3181",
                        "/xfce-desktop/connect/proxy/ /proxy/ 8022",
                        "/xfce-desktop/connect/ / 8085",
                        "/xfce-desktop/ / 8082",
                        "xfce-desktop-port-3000.endpoints.demo-project.cloud.goog/ null 3000",
                        "xfce-desktop-port-8000.endpoints.demo-project.cloud.goog/ null 8000",
                        "xfce-desktop-port-8080.endpoints.demo-project.cloud.goog/ null 8080");
        assertThat(describe(Cases.translate("jupyter-default"))).containsExactly("/jupyter-notebook/ null 8888");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            TO_MAIN                                                                          | / null 8082
            match: [{uri: {prefix: /web/a}}, {uri: {prefix: /web/b}}], TO_MAIN               | /web/a null 8082; /web/b null 8082
            match: [{authority: {exact: "Broker.example.com:443"}}], TO_MAIN                 | / null 8082
            match: [{authority: {exact: x.example.com}, uri: {prefix: /api}}], TO_MAIN       | x.example.com/api null 8082
            match: [{headers: {X-Goog-Authenticated-User-Email: {regex: ".*a+b@c.*"}}}], TO_MAIN | / null 8082
            match: [{headers: {cookie: {regex: ".*other=web-1_0123abc.*"}}}], TO_MAIN        | / null 8082
            match: [{headers: {cookie: {regex: ".*web-preview=a+b@c.*"}}}], TO_MAIN          | / null 8082
            route: [{destination: {host: main.user-1.svc.cluster.local, port: {number: 81}}}] | / null 81
            route: [{destination: {host: side}, weight: 100}], rewrite: {uri: /x}            | / /x web
            """)
    void aRuleIsReadAsIstioReadsIt(String rule, String expected) {
        Translation translation = translate("{" + rule.replace("TO_MAIN", TO_MAIN) + "}");

        assertThat(translation.unserved()).isEmpty();
        assertThat(String.join("; ", describe(translation))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            match: [{uri: {regex: /web/.*}}], TO_MAIN                            | match.uri.regex is not supported
            match: [{method: {exact: GET}}], TO_MAIN                             | match.method is not supported
            match: [{headers: {cookie: {regex: .*beta=1.*}}}], TO_MAIN           | match.headers.cookie is not supported
            match: [{headers: {x-beta: {exact: on}}}], TO_MAIN                   | match.headers.x-beta is not supported
            match: [{uri: {prefix: /static/}}], TO_MAIN                          | /static/ lies outside /web/
            match: [{uri: {prefix: /_broker/x}}], TO_MAIN                        | begins with /_broker/x
            match: [{uri: /web/x}], TO_MAIN                                      | match.uri must be a map
            match: /web/x, TO_MAIN                                               | match must be a list
            redirect: {uri: /x}                                                  | redirect is not supported
            rewrite: {authority: example.com}, TO_MAIN                           | rewrite.authority is not supported
            rewrite: {uri: "/ HTTP/1.1"}, TO_MAIN                                | rewrite.uri must be a path
            rewrite: /x, TO_MAIN                                                 | rewrite must be a map
            route: []                                                            | one destination
            route: [{destination: {host: main}}, {destination: {host: side}}]    | one destination
            route: [{destination: {host: main}}]                                 | destination.port is needed
            route: [{destination: {host: main, port: {number: 82}}}]             | no TCP port 82
            route: [{destination: {host: main, port: {number: 8082}}}]           | no TCP port 8082
            route: [{destination: {host: side, subset: v1}}]                     | destination.subset is not supported
            route: [{destination: {host: side.user-2.svc.cluster.local}}]        | no Service of this session
            route: [{destination: {host: outside}}]                              | selects no pod
            match: [{uri: {prefix: /web/x}}], route: [{destination: {host: pod-broker}}] | no Service of this session
            headers: {request: {set: {Content-Length: "0"}}}, TO_MAIN            | cannot be changed
            headers: {response: {set: {x-a: "1\\r\\nx-b: 2"}}}, TO_MAIN          | not one line
            headers: {request: {add: {x-a: "%REQ(cookie)%"}}}, TO_MAIN           | Envoy
            """)
    void aRuleThatCannotBeServedIsReportedAndSpoilsNoOther(String rule, String why) {
        Translation translation = translate("{" + rule.replace("TO_MAIN", TO_MAIN) + "}, " + SOUND);

        assertThat(translation.unserved())
                .singleElement()
                .asString()
                .startsWith("VirtualService web, http[0]: ")
                .contains(why);
        assertThat(describe(translation)).containsExactly("/web/ null 8082");
    }

    @Test
    void whatIsLeftOutOfAServedRuleIsReportedAndTheCookieValueIsNeverKept() {
        Translation translation =
                translate("{timeout: 5s, corsPolicy: {allowOrigin: ['https://example.org'], maxAge: 1h},"
                        + " headers: {response: {set: {set-cookie: a=" + COOKIE + ", x-token: " + COOKIE
                        + ", x-kept: 'yes'}}}, "
                        + TO_MAIN + "}");

        assertThat(translation.rules().get(0).headers().response().set()).isEqualTo(Map.of("x-kept", "yes"));
        assertThat(translation.unserved()).hasSize(4);
        assertThat(String.join("\n", translation.unserved())).contains("timeout", "example.org", "maxAge", "x-token");
    }

    @Test
    void hostsAndGatewaysDecideWhereRulesCount() {
        String documents = service("own", "hosts: ['*'], gateways: [own-gateway], http: [{" + TO_MAIN + "}]")
                + service("shared", "hosts: ['*'], gateways: [pod-broker-gateway], tcp: [], http: [" + SOUND + "]")
                + service("inner", "hosts: [main], http: [" + SOUND + "]")
                + service("wild", "hosts: ['*.example.net'], gateways: [g], http: [" + SOUND + "]");

        Translation translation = translate(documents, Routing.HOST);

        assertThat(describe(translation)).containsExactly("/web/ null 8082", "/ null 8082");
        assertThat(translation.unserved())
                .satisfiesExactly(
                        remark -> assertThat(remark).contains("shared: tcp is not supported"),
                        remark -> assertThat(remark).contains("inner: it names no gateway"),
                        remark -> assertThat(remark).contains("wild, http[0]", "*.example.net"));
    }

    @Test
    void routesBeyondTheLimitAreReported() {
        Translation translation = translate(String.join(", ", Collections.nCopies(101, SOUND)));

        assertThat(translation.rules()).hasSize(100);
        assertThat(translation.unserved()).singleElement().asString().contains("http[100]", "100 routes");
    }

    @Test
    void aSelectorThatIsWideEnoughForOthersPodsStillPicksOnlyALivePodOfTheSession() {
        List<Rule> rules = translate("{route: [{destination: {host: side}}]}").rules();
        Map<String, String> own = Map.of("app", "side", "app.kubernetes.io/instance", "web-1");
        List<Pod> pods = new ArrayList<>(List.of(
                Cases.pod("a-stranger", "10.0.0.1", Map.of("app", "side", "app.kubernetes.io/instance", "web-2")),
                Cases.pod("b-free", "10.0.0.2", Map.of("app", "side")),
                Cases.pod("c-other-service", "10.0.0.3", Map.of("app", "main", "app.kubernetes.io/instance", "web-1")),
                Cases.pod("d-ended", "10.0.0.4", own)
                        .edit()
                        .editStatus()
                        .withPhase("Failed")
                        .endStatus()
                        .build(),
                Cases.pod("e-leaving", "10.0.0.5", own)
                        .edit()
                        .editMetadata()
                        .withDeletionTimestamp("2030-01-01T00:00:00Z")
                        .endMetadata()
                        .build(),
                Cases.pod("f-pending", null, own)));
        assertThat(Endpoints.bind(rules, "web-1", pods).get(0).endpoint()).isNull();

        pods.add(Cases.pod("g-starting", "10.0.0.7", own));
        assertThat(Endpoints.bind(rules, "web-1", pods).get(0).endpoint())
                .isEqualTo(new Route.Endpoint("g-starting", new InetSocketAddress("10.0.0.7", 8082)));

        pods.add(Cases.pod("h-ready", "10.0.0.8", own)
                .edit()
                .editStatus()
                .addNewCondition()
                .withType("Ready")
                .withStatus("True")
                .endCondition()
                .endStatus()
                .build());
        assertThat(Endpoints.bind(rules, "web-1", pods).get(0).endpoint().uid()).isEqualTo("h-ready");
    }

    private static Translation translate(String rules) {
        return translate(
                service("web", "hosts: ['*'], gateways: [pod-broker-system/pod-broker-gateway], http: [" + rules + "]"),
                Routing.PATH);
    }

    private static Translation translate(String documents, Routing routing) {
        return VirtualServices.translate(
                Cases.parse(SERVICES + documents), new Scope("web", "user-1", COOKIE, Cases.SETTINGS, routing));
    }

    private static String service(String name, String spec) {
        return "kind: VirtualService\nmetadata: {name: " + name + ", annotations: {app.broker/user: a+b@c}}\nspec: {"
                + spec + "}\n---\n";
    }

    private static List<String> describe(Translation translation) {
        return translation.rules().stream()
                .map(rule ->
                        requireNonNullElse(rule.host(), "") + rule.prefix() + " " + rule.rewrite() + " " + rule.port())
                .toList();
    }
}
