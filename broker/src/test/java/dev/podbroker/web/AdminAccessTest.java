package dev.podbroker.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.testing.Client;
import dev.podbroker.testing.HomeApp;
import io.netty.util.NetUtil;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.web.bind.annotation.RequestMethod;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.result.method.annotation.RequestMappingHandlerMapping;

/** Who gets into the console, and what an admin does not get into. The routes are taken from the running broker. */
class AdminAccessTest {
    private static ConsoleSite site;

    private record Route(String method, String pattern) {
        String path() {
            return pattern.replaceAll("\\{[^}]*}|\\*+", "sample");
        }

        String refusalFor(Client client) {
            return client.send(method, path(), method.equals("GET") ? null : "{}")
                    .refusal();
        }
    }

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        site = new ConsoleSite(folder, "--broker.admin-group=operators", "--broker.editor.groups=editors");
        site.broker.putApp("sample", HomeApp.spec());
    }

    @AfterAll
    static void stop() {
        site.close();
    }

    @Test
    void theListOfRoutesMissesNone() {
        assertThat(adminRoutes())
                .contains(
                        new Route("GET", "/_broker/admin"),
                        new Route("DELETE", "/api/v1/admin/sessions/{id}"),
                        new Route("POST", "/api/v1/admin/users/{address}/{action}"));
        assertThat(site.broker.beanNames(RouterFunction.class))
                .as("routes that are not annotated methods")
                .isEmpty();
    }

    @Test
    void everyAdminRouteRefusesWhoeverIsNoAdmin() {
        Client eve = site.as("eve@example.com", "staff");
        String token = eve.send("POST", "/api/v1/tokens", "{\"name\": \"cli\"}").field("token");

        for (Client caller : List.of(eve, site.broker.client().with("Authorization", "Bearer " + token))) {
            assertThat(adminRoutes())
                    .allSatisfy(route -> assertThat(route.refusalFor(caller)).isEqualTo("403 NotAdmin"));
        }
    }

    @Test
    void everyAdminRouteRefusesWhoeverIsSignedOut() {
        assertThat(adminRoutes())
                .allSatisfy(route ->
                        assertThat(route.refusalFor(site.broker.client())).isEqualTo("401 SignedOut"));
    }

    @Test
    void aMemberOfTheAdminGroupIsRefusedNothingThatCanBeRead() {
        Client operator = site.as("olga@example.com", "operators");

        assertThat(adminRoutes())
                .filteredOn(route -> route.method().equals("GET"))
                .allSatisfy(route -> {
                    HttpResponse<InputStream> reply = Client.exchange(
                            operator.request(route.path()).build(), HttpResponse.BodyHandlers.ofInputStream());
                    try (InputStream body = reply.body()) {
                        assertThat(reply.statusCode()).isNotIn(401, 500);
                        if (reply.statusCode() == 403) {
                            assertThat(new String(body.readAllBytes(), UTF_8)).doesNotContain("NotAdmin");
                        }
                    }
                });
    }

    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aLivePageEndsWhenItsReaderIsSuspended() {
        Client reader = site.as("otto@example.com", "operators").with("Accept", "text/event-stream");
        try (Stream<String> lines = Client.exchange(
                        reader.request("/_broker/admin/apps").build(), HttpResponse.BodyHandlers.ofLines())
                .body()) {
            Iterator<String> stream = lines.iterator();
            assertThat(stream.next()).startsWith("data:").contains("sample");

            site.admin.send("POST", "/api/v1/admin/users/otto@example.com/suspend", null);

            try {
                stream.forEachRemaining(line -> {});
            } catch (UncheckedIOException cut) {
                // The gateway judges streams too, and may be first. One that goes on runs into the time-out.
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            PUT /api/v1/admin/banner         | {"message": "Hello"} | editors   | NotAdmin
            POST /api/v1/admin/sessions/stop | {"ids": ["any"]}     | editors   | NotAdmin
            POST /api/v1/admin/homes/dry-run | {"uids": ["any"]}    | editors   | NotAdmin
            POST /api/v1/admin/app-sources   | {"yaml": "any"}      | operators | NotEditor
            """)
    void aRightThatEndsWhileABodyIsOnItsWayIsNotUsed(String route, String body, String groupLeft, String reason)
            throws IOException {
        String user = "leaver" + route.replaceAll("[^a-z]", "") + "@example.com";
        String token = site.as(user, "operators", "editors")
                .send("POST", "/api/v1/tokens", "{\"name\": \"cli\"}")
                .field("token");
        URI broker = URI.create(site.broker.url());
        try (Socket socket = new Socket(NetUtil.LOCALHOST4, broker.getPort())) {
            socket.setSoTimeout(60_000);
            BufferedReader reply = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
            socket.getOutputStream()
                    .write(String.join(
                                    "\r\n",
                                    route + " HTTP/1.1",
                                    "Host: " + broker.getAuthority(),
                                    "Authorization: Bearer " + token,
                                    "Content-Length: " + body.length(),
                                    "Expect: 100-continue",
                                    "Connection: close",
                                    "\r\n")
                            .getBytes(UTF_8));
            assertThat(reply.readLine()).contains("100");

            // Making a token stores the groups.
            site.as(user, groupLeft).send("POST", "/api/v1/tokens", "{\"name\": \"other\"}");
            socket.getOutputStream().write(body.getBytes(UTF_8));

            assertThat(reply.lines().collect(Collectors.joining("\n"))).contains("403", reason);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/api/v1/%61dmin/sessions",
                "/api/v1/admin;x=1/sessions",
                "/api/v1//admin/sessions",
                "/api/v1/apps/../admin/sessions",
                "/api/v1/Admin/sessions",
                "/_broker/admin/",
                "/_broker/assets/../admin"
            })
    void anotherSpellingOfAPathGetsNoFurther(String path) {
        assertThat(site.as("eve@example.com").get(path).status()).isIn(400, 403, 404);
    }

    @Test
    void anAdminEntersASessionOnlyWhileItIsSharedWithThem() {
        Client ada = site.as("ada@example.com");
        String url = ada.run("sample");
        String id = ada.session("sample").field("id");
        String shares = "/api/v1/sessions/sample/shares";
        String host = URI.create(url).getHost();

        assertThat(site.admin.visit(url).refusal()).isEqualTo("403 NotYourSession");
        for (String path : List.of("/api/v1/admin/sessions/" + id, "/_broker/admin/sessions/" + id, "/_broker/admin")) {
            assertThat(site.admin.get(path).body()).contains(id).doesNotContain(host);
        }

        ada.send("POST", shares, "{\"user\": \"" + ConsoleSite.ADMIN + "\"}");
        assertThat(site.admin.visit(url).body()).contains("The app is open.");

        ada.send("DELETE", shares + "?user=" + ConsoleSite.ADMIN, null);
        assertThat(site.admin.visit(url).refusal()).isEqualTo("403 NotYourSession");
    }

    /** By its path or by its class, so that a route of the console which strays from the two roots is found too. */
    private static List<Route> adminRoutes() {
        return site.broker.bean(RequestMappingHandlerMapping.class).getHandlerMethods().entrySet().stream()
                .flatMap(entry -> {
                    boolean byClass =
                            entry.getValue().getBeanType().getSimpleName().contains("Admin");
                    Set<RequestMethod> named =
                            entry.getKey().getMethodsCondition().getMethods();
                    List<String> methods = named.isEmpty()
                            ? List.of("GET", "POST", "PUT", "PATCH", "DELETE")
                            : named.stream().map(RequestMethod::name).toList();
                    Stream<String> patterns = entry.getKey().getPatternsCondition().getPatterns().stream()
                            .map(Object::toString)
                            .filter(pattern -> byClass || pattern.contains("admin"));
                    return patterns.flatMap(pattern -> methods.stream().map(method -> new Route(method, pattern)));
                })
                .toList();
    }
}
