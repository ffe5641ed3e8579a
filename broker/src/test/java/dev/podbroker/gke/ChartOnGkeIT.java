package dev.podbroker.gke;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.cluster.BareApiServer;
import dev.podbroker.gateway.Patience;
import dev.podbroker.settings.OidcSettings;
import dev.podbroker.settings.SignInSettings;
import dev.podbroker.store.Json;
import dev.podbroker.testing.Prerequisites;
import dev.podbroker.testing.SharedData;
import dev.podbroker.testing.ToolRun;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.core.io.ByteArrayResource;
import tools.jackson.databind.JsonNode;

/** The chart with Terraform's values, as an API server with GKE's CRDs takes it. */
class ChartOnGkeIT {
    private static final String NAMESPACE = "pod-broker-system";
    private static final Map<String, JsonNode> RENDERED = new HashMap<>();

    private static BareApiServer api;

    @TempDir
    static Path folder;

    @BeforeAll
    static void start() {
        Path crds = SharedData.of("crds");
        api = BareApiServer.start();
        api.loadCrds(crds.resolve("gateway-api"));
        api.loadCrds(crds.resolve("gke-gateway-api"));
        api.namespace(NAMESPACE);
    }

    @AfterAll
    static void stop() {
        if (api != null) {
            api.close();
        }
    }

    private static ToolRun render(String scenario, String... flags) {
        List<String> command = new ArrayList<>(List.of(
                Prerequisites.program("helm").toString(),
                "template",
                "pod-broker",
                Prerequisites.checkout().resolve("infra/helm/pod-broker").toString(),
                "--namespace=" + NAMESPACE,
                "--kube-version=1.34.0",
                "--values=-"));
        command.addAll(List.of(flags));
        return ToolRun.isolated(
                folder,
                Map.of(),
                Terraform.get().scenario(scenario).output("helm_values").toString(),
                command);
    }

    private static Stream<JsonNode> objects(String scenario, String kind) {
        return RENDERED.computeIfAbsent(
                        scenario,
                        unused -> Json.parse(
                                api.kubectl(
                                                render(scenario).orFail(),
                                                "apply",
                                                "--server-side",
                                                "--dry-run=server",
                                                "--validate=strict",
                                                "--output=json",
                                                "--filename=-")
                                        .replaceAll("(?m)^Warning: .*$", ""),
                                JsonNode.class))
                .path("items")
                .valueStream()
                .filter(object -> object.path("kind").asString().equals(kind));
    }

    private static JsonNode object(String scenario, String kind, String name) {
        return objects(scenario, kind)
                .filter(object -> object.at("/metadata/name").asString().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static JsonNode policy(String scenario, String kind) {
        return object(scenario, kind, "pod-broker").at("/spec/default");
    }

    private static String nameOf(String scenario, String resource) {
        return Terraform.get()
                .scenario(scenario)
                .resources(resource)
                .get(0)
                .path("name")
                .asString();
    }

    private static Binder settings(String scenario) throws IOException {
        String yaml = object(scenario, "ConfigMap", "pod-broker-settings")
                .at("/data/application.yaml")
                .asString();
        return new Binder(ConfigurationPropertySources.from(
                new YamlPropertySourceLoader().load("chart", new ByteArrayResource(yaml.getBytes(UTF_8)))));
    }

    @ParameterizedTest
    @ValueSource(strings = {"custom_domain", "no_domain", "iap", "gpu_and_turn"})
    void theGatewayNamesWhatTerraformMadeAndEachOfItsHostsHasACertificate(String scenario) {
        JsonNode gateway = object(scenario, "Gateway", "pod-broker");
        JsonNode route = object(scenario, "HTTPRoute", "pod-broker").path("spec");

        assertThat(gateway.at("/spec/addresses/0/value").asString())
                .isEqualTo(nameOf(scenario, "google_compute_global_address."));
        assertThat(gateway.at("/metadata/annotations/networking.gke.io~1certmap")
                        .asString())
                .isEqualTo(nameOf(scenario, "google_certificate_manager_certificate_map."));
        assertThat(policy(scenario, "GCPGatewayPolicy").path("sslPolicy").asString())
                .isEqualTo(nameOf(scenario, "google_compute_ssl_policy."));
        assertThat(route.path("hostnames").valueStream().map(JsonNode::asString))
                .isNotEmpty()
                .isSubsetOf(Terraform.get()
                        .scenario(scenario)
                        .output("certificates")
                        .propertyNames());
        assertThat(object(scenario, "HTTPRoute", "pod-broker-redirect")
                        .findValue("scheme")
                        .asString())
                .isEqualTo("https");
        // GKE refuses both.
        assertThat(gateway.path("spec").findValue("tls")).isNull();
        assertThat(route.findValue("timeouts")).isNull();
    }

    @Test
    void theBalancersTimesSuitLongStreams() {
        JsonNode backend = policy("iap", "GCPBackendPolicy");
        JsonNode check = policy("iap", "HealthCheckPolicy");
        JsonNode pod = object("iap", "Deployment", "pod-broker-gateway").at("/spec/template/spec");
        JsonNode values = Terraform.get().scenario("iap").output("helm_values");

        assertThat(Patience.USUAL.nextRequest())
                .as("Google reuses an idle connection for 600 s")
                .isGreaterThan(Duration.ofMinutes(10));
        assertThat(Duration.ofSeconds(backend.path("timeoutSec").asLong()))
                .isGreaterThan(Patience.USUAL.silentExchange());
        assertThat(values.at("/shutdown/delaySeconds").asInt())
                .isGreaterThan(check.path("checkIntervalSec").asInt()
                        * check.path("unhealthyThreshold").asInt());
        assertThat(backend.at("/connectionDraining/drainingTimeoutSec").asInt())
                .isStrictlyBetween(
                        values.at("/shutdown/delaySeconds").asInt(),
                        pod.path("terminationGracePeriodSeconds").asInt());
        assertThat(check.at("/config/httpHealthCheck/requestPath"))
                .isEqualTo(pod.at("/containers/0/readinessProbe/httpGet/path"));
        assertThat(check.at("/config/httpHealthCheck/port")).isEqualTo(pod.at("/containers/0/ports/0/containerPort"));
    }

    @Test
    void onlyTheBalancerReachesTheGatewaysAndIsBelieved() throws IOException {
        JsonNode rule = object("iap", "NetworkPolicy", "pod-broker-gateway").at("/spec/ingress/0");

        assertThat(rule.findValuesAsString("cidr")).containsExactly("35.191.0.0/16", "130.211.0.0/22");
        assertThat(settings("iap")
                        .bind("broker.network.trusted-proxies", String[].class)
                        .get())
                .containsExactly("35.191.0.0/16", "130.211.0.0/22", "203.0.113.10");
    }

    @Test
    void withNoDomainSessionsAreRoutedByPath() throws IOException {
        assertThat(settings("no_domain")
                        .bind("broker.session-domain", String.class)
                        .isBound())
                .isFalse();
        assertThat(settings("iap").bind("broker.session-domain", String.class).get())
                .isEqualTo("apps.example.com");
    }

    @Test
    void iapIsOnWithTheClientAndNeverWithoutIt() {
        JsonNode iap = policy("iap", "GCPBackendPolicy").path("iap");

        assertThat(iap.path("enabled").asBoolean()).isTrue();
        assertThat(iap.path("clientID").asString()).isEqualTo("demo-client");
        assertThat(render("iap", "--set=gke.iap.clientId=").complaint()).contains("needs gke.iap.clientId");
    }

    @Test
    void oidcWithGoogleAdmitsOneWorkspaceBehindCloudArmor() throws IOException {
        Binder settings = settings("custom_domain");
        JsonNode backend = policy("custom_domain", "GCPBackendPolicy");

        assertThat(settings.bind("broker.sign-in", SignInSettings.class).get().allowedDomains())
                .containsExactly("example.com");
        assertThat(settings.bind("broker.oidc", OidcSettings.class).get().requiredClaims())
                .isEqualTo(Map.of("hd", "example.com"));
        assertThat(backend.has("iap")).isFalse();
        assertThat(backend.path("securityPolicy").asString())
                .isEqualTo(nameOf("custom_domain", "google_compute_security_policy."));
    }

    @Test
    void turnHasAServiceForEachProtocolAtItsOwnAddress() throws IOException {
        assertThat(objects("gpu_and_turn", "Service")
                        .map(service -> service.path("spec"))
                        .filter(spec -> spec.path("type").asString().equals("LoadBalancer"))
                        .map(spec ->
                                spec.path("loadBalancerIP").asString() + " " + spec.findValuesAsString("protocol")))
                .containsExactlyInAnyOrder("203.0.113.20 [UDP]", "203.0.113.20 [TCP]");
        assertThat(settings("gpu_and_turn")
                        .bind("broker.turn.urls", String[].class)
                        .get())
                .containsExactly("turn:203.0.113.20:3478?transport=udp", "turn:203.0.113.20:3478?transport=tcp");
    }
}
