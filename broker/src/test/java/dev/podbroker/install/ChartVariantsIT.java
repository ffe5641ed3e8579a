package dev.podbroker.install;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.cluster.BareApiServer;
import dev.podbroker.settings.BrandSettings;
import dev.podbroker.settings.BrokerSettings;
import dev.podbroker.settings.Budget;
import dev.podbroker.store.Json;
import dev.podbroker.testing.Prerequisites;
import dev.podbroker.testing.SharedData;
import dev.podbroker.testing.ToolRun;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.handler.NoUnboundElementsBindHandler;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.SimpleCommandLinePropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.util.FileSystemUtils;
import tools.jackson.databind.JsonNode;

/** What the chart renders, as a real API server and the broker's own settings judge it. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ChartVariantsIT {
    private static final String NAMESPACE = "charted";
    private static final String DIGEST = "sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef";
    private static final Map<String, String> SECRET_SETTINGS = Map.of(
            "BROKER_OIDC_CLIENTSECRET", "broker.oidc.client-secret",
            "BROKER_HEADER_SECRET", "broker.header.secret",
            "BROKER_TURN_SECRET", "broker.turn.secret");

    @TempDir
    static Path scratch;

    private BareApiServer api;

    @BeforeAll
    void start() {
        Prerequisites.program("helm");
        Path gatewayApi = SharedData.of("crds/gateway-api");
        api = BareApiServer.start();
        api.loadCrds(gatewayApi);
        Stream.of(NAMESPACE, "istio-system").forEach(api::namespace);
        api.kubectl("", "label", "namespace", NAMESPACE, "pod-security.kubernetes.io/warn=restricted");
    }

    @AfterAll
    void stop() {
        if (api != null) {
            api.close();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"{}", """
        url: https://apps.example.com
        sessionDomain: sessions.example.com
        aliases: [launcher.example.com]
        admins: [ada@example.com]
        brand: {title: "Physics: Lab", logo: "data:image/png;base64,iVBORw0KGgo=", color: "#0f766e"}
        editor: {users: [ada@example.com], groups: [platform]}
        auth: {mode: oidc, oidc: {issuer: "https://id.example.com", clientId: "42", existingSecret: pod-broker-oidc}}
        exposure: {type: gateway, gateway: {className: eg, tlsSecrets: [pod-broker-tls], issuer: {name: acme}, listenerSets: true}}
        gateway: {autoscaling: {enabled: true}, nodeSelector: {pool: system}, tolerations: [{operator: Exists}]}
        certManager: {install: true, registry: mirror.example.com/jetstack, manifestConfigMap: cert-manager}
        settings: {limits: {per-user: 3, total: 2000000}}""", """
        url: http://apps.example.com
        auth: {mode: iap, iap: {audience: [/projects/1/global/backendServices/2]}}
        exposure: {type: gateway, gateway: {create: false, name: shared, namespace: edge, section: web}}
        selkies: {enabled: true, istioAlias: true}
        serviceCa: {sessionNamespaces: true}
        metrics: {tls: true, dashboard: {enabled: true}}""", """
        url: https://apps.example.com
        sessionDomain: sessions.example.com
        auth: {mode: header, header: {existingSecret: pod-broker-proxy}}
        keys: {existingSecret: pod-broker-own-keys}
        exposure: {type: ingress, ingress: {className: traefik, tlsSecret: pod-broker-tls, extraHosts: [notes.example.com]}}
        image: {pullSecrets: [registry]}
        networkPolicy: {from: [{namespaceSelector: {}}], egress: [{ports: [{port: 443}]}]}
        serviceCa: {provider: openshift}
        tls: {profile: {openshift: true}}""", """
        url: https://apps.example.com
        exposure: {service: {type: LoadBalancer, loadBalancerSourceRanges: [192.0.2.0/24]}}
        trustedProxies: [192.0.2.0/24]
        tls:
          secrets: [pod-broker-tls, pod-broker-more]
          profile: {type: Custom, custom: {minTLSVersion: VersionTLS12, ciphers: [ECDHE-RSA-AES128-GCM-SHA256]}}
        turn: {urls: ["turn:turn.example.com:3478"], existingSecret: pod-broker-turn, coturn: {enabled: true}}
        extraEnv: [{name: TZ, value: UTC}]
        extraVolumes: [{name: more, emptyDir: {}}]
        extraVolumeMounts: [{name: more, mountPath: /more}]""", """
        webhook: {enabled: false}
        serviceCa: {provider: none}
        installJob: {enabled: false}
        metrics: {enabled: false}
        networkPolicy: {enabled: false}"""})
    void aVariantIsTakenByTheClusterAndTheBrokerAndIsTheSameEachTime(String values) throws IOException {
        String manifests = rendered(values);

        api.kubectl(manifests, "apply", "--server-side", "--dry-run=server", "--warnings-as-errors", "-f", "-");
        assertThat(rendered(values)).isEqualTo(manifests);
        assertThat(objects(manifests, "Secret")).isEmpty();
        assertThat(objects(manifests, "Role", "ClusterRole"))
                .isNotEmpty()
                .allSatisfy(role -> assertThat(role.path("rules").toString()).doesNotContain("*"));
        for (BrokerSettings.Role role : BrokerSettings.Role.values()) {
            assertThat(settingsOf(role, manifests).roles()).containsExactly(role);
        }
    }

    @Test
    void theBrandReachesTheGatewaysAndWhatIsLeftOutStaysOurs() throws IOException {
        assertThat(settingsOf(BrokerSettings.Role.GATEWAY, rendered("brand: {color: '#0f766e'}"))
                        .brand())
                .isEqualTo(new BrandSettings("Pod Broker", null, "#0f766e", null));
    }

    @Test
    void budgetsReachBothRoles() throws IOException {
        var manifests = rendered("budgets: [{perUser: 12.5}, {group: lab, total: 2000000}]");

        for (BrokerSettings.Role role : BrokerSettings.Role.values()) {
            assertThat(settingsOf(role, manifests).budgets())
                    .containsExactly(new Budget(null, null, 12.5, null), new Budget(null, "lab", null, 2e6));
        }
    }

    /** Helm's {@code --reuse-values} puts the old chart's defaults in place of the new one's, so later values are absent. */
    @Test
    void anUpgradeThatReusesTheReleasedValuesRenders(@TempDir Path chart) throws IOException {
        Path checkout = Prerequisites.checkout();
        FileSystemUtils.copyRecursively(checkout.resolve("infra/helm/pod-broker"), chart);
        Files.copy(
                checkout.resolve("broker/src/test/resources/released-values.yaml"),
                chart.resolve("values.yaml"),
                StandardCopyOption.REPLACE_EXISTING);

        ToolRun helm = ToolRun.run(
                Prerequisites.program("helm"), "template", "pod-broker", chart.toString(), "--kube-version=1.34.0");

        assertThat(helm.exit()).as(helm.output()).isZero();
        for (BrokerSettings.Role role : BrokerSettings.Role.values()) {
            assertThat(settingsOf(role, helm.output()).roles()).containsExactly(role);
        }
    }

    @Test
    void aDigestNamesEveryImageOfOurs() throws IOException {
        String manifests = rendered("image: {repository: example.com/broker, tag: old, digest: '" + DIGEST + "'}");

        assertThat(objects(manifests, "Deployment", "Job"))
                .map(workload ->
                        workload.at("/spec/template/spec/containers/0/image").asString())
                .hasSize(3)
                .containsOnly("example.com/broker@" + DIGEST);
    }

    @Test
    void theHookEndsOneWayOrAnotherAndTakesItsRightsWithIt() throws IOException {
        String manifests = rendered("""
                installJob: {timeoutSeconds: 100, javaOptions: -Dhttps.proxyHost=proxy.invalid}
                certManager: {install: true, timeoutSeconds: 10}""");
        JsonNode job = named("pod-broker-install", objects(manifests, "Job")).path("spec");

        assertThat(job.path("activeDeadlineSeconds").asInt()).isEqualTo(120);
        assertThat(job.at("/template/metadata/labels/sidecar.istio.io~1inject").asString())
                .isEqualTo("false");
        assertThat(job.at("/template/spec/containers/0/env/0/value").asString())
                .endsWith(" -Dhttps.proxyHost=proxy.invalid");
        assertThat(named(NAMESPACE + "-install", objects(manifests, "ClusterRoleBinding"))
                        .at("/metadata/annotations/helm.sh~1hook-delete-policy")
                        .asString())
                .contains("hook-succeeded", "hook-failed");
    }

    @Test
    void thePortForPodsIsNeverOnALoadBalancer() throws IOException {
        String manifests = rendered("{url: 'https://a.example.com', exposure: {service: {type: LoadBalancer}}}");

        assertThat(objects(manifests, "Service"))
                .filteredOn(service -> service.at("/spec/type").asString("").equals("LoadBalancer"))
                .singleElement()
                .satisfies(service ->
                        assertThat(service.findValuesAsString("targetPort")).containsOnly("http"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            gatway: {replicas: 3}                                    | gatway
            image: {digest: latest}                                  | /image/digest
            url: apps.example.com/x                                  | /url
            brand: {logo: "https://example.com/logo.png"}            | /brand/logo
            brand: {color: teal}                                     | /brand/color
            keys: {existingSecret: keys}                             | ^(pod-broker-
            auth: {mode: oidc}                                       | needs auth.oidc.issuer
            auth: {mode: header}                                     | any pod could pass for the proxy
            exposure: {type: ingress}                                | url must be set
            {url: "http://a.example.com", exposure: {type: gateway}} | must name a GatewayClass
            turn: {coturn: {enabled: true}}                          | needs both turn.urls and turn.existingSecret
            tls: {profile: {type: Custom}}                           | each needs the other
            settings: {port: 80}                                     | settings.port is the chart's
            settings: {oidc: {client-secret: s}}                     | would be stored in a ConfigMap
            settings: {oidc: {clientSecret: s}}                      | settings.oidc.clientSecret would be stored
            settings: {metrics.port: 9100}                           | settings.metrics.port is the chart's
            settings: {shutdown: {stream_grace: 1h}}                 | settings.shutdown.stream_grace is the chart's
            exposure: {ingress: {tlsSecret: wildcard}}               | /exposure/ingress/tlsSecret
            exposure: {gateway: {tlsSecrets: [wildcard]}}            | /exposure/gateway/tlsSecrets/0
            exposure: {gateway: {listenerSets: true}}                | needs exposure.gateway.issuer.name
            {url: "https://a.example", exposure: {type: gateway, gateway: {className: eg}}}      | needs a certificate
            {url: "https://a.example", exposure: {type: ingress}, tls: {secrets: [pod-broker-tls]}} | needs trustedProxies
            """)
    void aMistakeIsRefusedByName(String values, String cause) throws IOException {
        assertThat(render(values, "1.34.0").complaint()).contains(cause);
    }

    @Test
    void aClusterThatIsTooOldIsRefusedAndAVendorsVersionIsNot() throws IOException {
        assertThat(render("{}", "1.29.9").output()).contains("requires kubeVersion");
        assertThat(render("{}", "1.30.2-gke.1").exit()).isZero();
    }

    @Test
    void thePlainRightsAreThoseOfTheChart(@TempDir Path folder) {
        Path infra = Prerequisites.checkout().resolve("infra");

        ToolRun.run(infra.resolve("generate"), folder.toString()).orFail();

        assertThat(infra.resolve("rbac.yaml"))
                .as("run infra/generate")
                .hasSameTextualContentAs(folder.resolve("rbac.yaml"));
    }

    /** As a pod of this role would bind them, from its file, its arguments and its secrets. */
    private static BrokerSettings settingsOf(BrokerSettings.Role role, String manifests) throws IOException {
        JsonNode pod = named("pod-broker-" + role.name().toLowerCase(Locale.ROOT), objects(manifests, "Deployment"))
                .at("/spec/template");
        JsonNode container = pod.at("/spec/containers/0");
        // From the pod itself, or an old one that restarts would get a failed upgrade's settings.
        assertThat(pod.at("/spec/volumes/0").findValuesAsString("fieldPath"))
                .containsExactly("metadata.annotations['app.broker/settings']");
        String file = pod.at("/metadata/annotations/app.broker~1settings").asString();
        assertThat(named("pod-broker-settings", objects(manifests, "ConfigMap"))
                        .at("/data/application.yaml")
                        .asString())
                .isEqualToIgnoringNewLines(file);
        StandardEnvironment environment = new StandardEnvironment();
        environment
                .getPropertySources()
                .addFirst(new YamlPropertySourceLoader()
                        .load("file", new ByteArrayResource(file.getBytes(UTF_8)))
                        .get(0));
        environment
                .getPropertySources()
                .addFirst(new SimpleCommandLinePropertySource(container
                        .path("args")
                        .valueStream()
                        .map(argument -> argument.asString().replace("--roles", "--broker.roles"))
                        .toArray(String[]::new)));
        environment
                .getPropertySources()
                .addFirst(new MapPropertySource(
                        "secrets",
                        container.path("env").findValuesAsString("name").stream()
                                .filter(SECRET_SETTINGS::containsKey)
                                .collect(Collectors.toMap(
                                        SECRET_SETTINGS::get, name -> "a secret that is long enough"))));
        return Binder.get(environment)
                .bindOrCreate(
                        "broker",
                        Bindable.of(BrokerSettings.class),
                        new NoUnboundElementsBindHandler(BindHandler.DEFAULT));
    }

    private static JsonNode named(String name, List<JsonNode> objects) {
        return objects.stream()
                .filter(object -> object.at("/metadata/name").asString().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static List<JsonNode> objects(String manifests, String... kinds) {
        KubernetesSerialization yaml = new KubernetesSerialization();
        return Stream.of(manifests.split("(?m)^---$", -1))
                .filter(document -> Stream.of(kinds).anyMatch(kind -> document.contains("\nkind: " + kind + "\n")))
                .map(document -> Json.tree(yaml.unmarshal(document, Map.class)))
                .toList();
    }

    private static String rendered(String values) throws IOException {
        ToolRun helm = render(values, "1.34.0");
        assertThat(helm.exit()).as(helm.output()).isZero();
        return helm.output();
    }

    private static ToolRun render(String values, String kubernetes) throws IOException {
        Path file = Files.writeString(Files.createTempFile(scratch, "values", ".yaml"), values);
        return ToolRun.template("--namespace=" + NAMESPACE, "--kube-version=" + kubernetes, "--values=" + file);
    }
}
