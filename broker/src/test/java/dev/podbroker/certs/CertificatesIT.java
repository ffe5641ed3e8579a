package dev.podbroker.certs;

import static dev.podbroker.testing.Waits.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podbroker.identity.User;
import dev.podbroker.session.Backend;
import dev.podbroker.testing.Prerequisites;
import dev.podbroker.work.Errands;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingWebhookConfiguration;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.io.IOException;
import java.security.PublicKey;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.context.ConfigurableApplicationContext;

/** The service CA, the webhook and the TLS profile, against a real API server. */
class CertificatesIT extends CertsFixture {
    private static final String CA = "pod-broker-ca";
    private static final String WEBHOOK_SECRET = "pod-broker-webhook-tls";

    @Test
    void kubectlShowsRefusalsAndWarnings() {
        assertThatThrownBy(() -> api.apply(NAMESPACE, app(NAMESPACE, "slip", "defaultTier: big")))
                .hasMessageContaining("denied the request: slip: spec.defaultTier: 'big' is not among nodeTiers");

        String quoted = app(NAMESPACE, "quoted", "podTemplate: {spec: {priority: '1'}}");
        assertThat(api.kubectl("---\n" + quoted, "apply", "-f", "-"))
                .contains("Warning: quoted: spec.podTemplate.spec.priority: Kubernetes wants a number", "created");
    }

    @Test
    void theCaRotatesOnDemandAndByAgeWhileAppsAreAppliedWithNoFailedCall() throws Throwable {
        String first = bundle();
        AtomicInteger applied = new AtomicInteger();
        AtomicBoolean done = new AtomicBoolean();
        Config noRetries = new ConfigBuilder(admin.getConfiguration())
                .withRequestRetryBackoffLimit(0)
                .withRequestTimeout(60_000)
                .build();
        try (KubernetesClient client =
                new KubernetesClientBuilder().withConfig(noRetries).build()) {
            CompletableFuture<Void> applying = CompletableFuture.runAsync(
                    () -> {
                        while (!done.get()) {
                            String app = app(NAMESPACE, "busy", "displayName: Edit " + applied.get());
                            client.resource(object(app)).forceConflicts().serverSideApply();
                            applied.incrementAndGet();
                        }
                    },
                    new Errands("applying", 1));
            try {
                for (Executable rotation : List.<Executable>of(this::askForRotation, this::ageTheCa)) {
                    PublicKey before = root().getPublicKey();
                    rotation.execute();
                    eventually().until(() -> !root().getPublicKey().equals(before));
                    eventually().until(() -> injectedBundle().equals(bundle()) && servesCurrentLeaf(standbyPort));
                    int sofar = applied.get();
                    eventually().until(() -> applying.isDone() || applied.get() > sofar + 5);
                }
            } finally {
                done.set(true);
            }
            applying.join();
        }
        assertThat(refusal(NAMESPACE)).contains("is not a duration");
        assertThat(secret(NAMESPACE, CA).getMetadata().getAnnotations()).doesNotContainKey("app.broker/rotate");
        assertAStaleApiServerStillCalls(first);
    }

    @Test
    void movingToModernRefusesTls12OnEveryListenerAndReachesAnAppsConfigMap() throws IOException {
        String copies = startAnAppThatProvides("pod-broker-tls-profile");
        awaitOnEveryListener("TLSv1.2", true);

        setProfile("{type: Modern}");

        awaitOnEveryListener("TLSv1.2", false);
        awaitOnEveryListener("TLSv1.3", true);
        assertThat(refusal(NAMESPACE)).contains("is not a duration");
        eventually()
                .until(
                        () -> ProfileReader.ofEntries(configMap(copies, "pod-broker-tls-profile")),
                        Optional.of(TlsProfile.MODERN)::equals);

        setProfile("{type: Ancient}");
        for (String source : List.of("the file", "OpenShift's APIServer")) {
            awaitLogged("The TLS profile in " + source, "Ancient", "The last good one stays: TLSv1.3");
        }
        assertThat(listeners())
                .noneMatch(port -> Handshakes.served(port, bundle(), "TLSv1.2").isPresent());

        setProfile("{type: Custom, custom: {ciphers: [ECDHE-ECDSA-AES256-GCM-SHA384]}}");
        awaitOnEveryListener("TLSv1.2", true);
        assertThat(listeners())
                .noneMatch(
                        port -> Handshakes.served(port, bundle(), "TLSv1.2", "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256")
                                .isPresent());
    }

    @Test
    void aGatewayThatStartsBeforeItsProfileIsInjectedIsStrictAndUnreadyUntilThen() {
        int port = Prerequisites.freePort();
        // It ends with the others, as its end takes the event loops that they share in this JVM.
        ConfigurableApplicationContext gateway = gateway(port, "late");
        CurrentProfile profile = gateway.getBean(CurrentProfile.class);
        CompletableFuture<Optional<TlsProfile>> onTurningReady =
                gateway.getBean(Backend.class).ready().thenApply(ready -> profile.lastGood());
        assertThat(Handshakes.served(port, bundle(), "TLSv1.3")).isPresent();
        assertThat(Handshakes.served(port, bundle(), "TLSv1.2")).isEmpty();

        put("{apiVersion: v1, kind: ConfigMap,"
                + " metadata: {name: late, namespace: ours, annotations: {app.broker/inject-tls: 'true'}}}");

        assertThat(onTurningReady.orTimeout(2, TimeUnit.MINUTES).join()).isPresent();
    }

    @Test
    void aServiceGetsASecretThatIsRenewedAndComesBack() {
        Service service = put(service(NAMESPACE, "db", "db-tls"));
        Set<String> hosts =
                Set.of("db.ours.svc", "*.db.ours.svc", "db.ours.svc.cluster.local", "*.db.ours.svc.cluster.local");
        eventually().until(() -> !entries("db-tls").isEmpty());
        assertThat(ServerCertificate.namesOf(leaf("db-tls"))).isEqualTo(hosts);
        assertThat(secret(NAMESPACE, "db-tls").hasOwnerReferenceFor(service)).isTrue();

        Instant dueSoon = Instant.now().minus(Duration.ofDays(60)).plusSeconds(2);
        Map<String, String> aged = ServiceCa.read(entries(CA)).issue(hosts, dueSoon, Duration.ofDays(90));
        setEntries("db-tls", aged);
        eventually().until(() -> !entries("db-tls").equals(aged));

        admin.secrets().inNamespace(NAMESPACE).withName("db-tls").delete();
        eventually().until(() -> !entries("db-tls").isEmpty());
        assertThat(Handshakes.accepts(bundle(), entries("db-tls").get("tls.crt")))
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource({"licence, was not issued for this Service", "pod-broker-ca, cannot be named", "Not/One, cannot be named"
    })
    void aServiceThatNamesAnothersSecretIsToldSo(String name, String cause) {
        put("{apiVersion: v1, kind: Secret, metadata: {name: licence, namespace: ours}, stringData: {key: mine}}");
        Service service = put(service(NAMESPACE, "greedy", name));

        eventually().until(() -> errorOf(service), error -> error.contains(cause) && error.contains(name));
        assertThat(entries("licence")).isEqualTo(Map.of("key", "mine"));

        put(service(NAMESPACE, "greedy", "greedy-tls"));
        eventually().until(() -> errorOf(service).isEmpty());
    }

    @Test
    void onlyOurOwnNamespacesAreServed() {
        put("{apiVersion: v1, kind: Namespace, metadata: {name: strange}}");
        put("{apiVersion: v1, kind: Namespace, metadata: {name: pool-web, labels: {app.broker/broker: ours}}}");
        for (String namespace : List.of("strange", "pool-web")) {
            Service service = service(namespace, "web", "web-tls");
            service.getMetadata().setLabels(Map.of("app.broker/broker", NAMESPACE));
            put(service);
            put("{apiVersion: v1, kind: ConfigMap, data: {mine: kept}, metadata: {name: trust, namespace: " + namespace
                    + ", labels: {app.broker/broker: ours}, annotations: {app.broker/inject-cabundle: 'true'}}}");
        }

        // Each kind has one watch and one worker, so the stranger's turn has passed by then.
        eventually().until(() -> secret("pool-web", "web-tls") != null);
        eventually()
                .until(() -> configMap("pool-web", "trust").equals(Map.of("mine", "kept", "service-ca.crt", bundle())));
        assertThat(secret("strange", "web-tls")).isNull();
        assertThat(configMap("strange", "trust")).containsOnlyKeys("mine");
    }

    @Test
    void aDamagedCaIsReportedAndLeftAsItIs() {
        Map<String, String> good = entries(CA);
        setEntries(CA, Map.of("tls.key", "torn"));
        try {
            awaitLogged("The Secret pod-broker-ca cannot be used", "not an unencrypted private key");
            assertThat(entries(CA)).containsEntry("tls.key", "torn");
            assertThat(refusal(NAMESPACE)).contains("is not a duration");
        } finally {
            setEntries(CA, good);
        }
    }

    private void askForRotation() {
        api.kubectl("", "annotate", "secret", CA, "--namespace", NAMESPACE, "app.broker/rotate=now");
    }

    /** The same name and key, in a certificate that is about to be halfway through its life. */
    private void ageTheCa() {
        X509Certificate root = root();
        Instant halfway = Instant.now().plusSeconds(2);
        Duration half = Duration.ofDays(395);
        X509Certificate aged = new Signer(root, Pems.keyOf(root, entries(CA).get("tls.key")))
                .authority(
                        root.getSubjectX500Principal(), root.getPublicKey(), halfway.minus(half), halfway.plus(half));
        setEntries(CA, Map.of("tls.crt", Pems.text(List.of(aged))));
    }

    /** The API server keeps its connection, so only a new configuration makes it meet a new leaf with an old bundle. */
    private void assertAStaleApiServerStillCalls(String oldBundle) {
        ValidatingWebhookConfiguration stale = configuration();
        stale.setMetadata(new ObjectMetaBuilder().withName("stale").build());
        stale.getWebhooks().forEach(hook -> {
            hook.getClientConfig().setCaBundle(Base64.getEncoder().encodeToString(oldBundle.getBytes(UTF_8)));
            hook.getClientConfig().getService().setPort(leaderPort);
            hook.getNamespaceSelector().setMatchLabels(Map.of("kubernetes.io/metadata.name", "default"));
        });
        eventually().until(() -> servesCurrentLeaf(leaderPort));
        put(stale);

        assertThat(eventually().until(() -> refusal("default"), text -> !text.isEmpty()))
                .contains("is not a duration");
    }

    /** Returns the user's namespace. The pod is never scheduled, which its ConfigMap does not wait for. */
    private String startAnAppThatProvides(String configMap) {
        put(app(NAMESPACE, "reader", "provides: {configMaps: [" + configMap + "]}"));
        put("{apiVersion: gcp.solutions/v1, kind: BrokerAppUserConfig, metadata: {name: ada, namespace: ours},"
                + " spec: {appName: reader, user: ada@example.com, state: Running}}");
        String namespace = "user-" + User.of("ada@example.com").id();
        eventually().until(() -> !configMap(namespace, configMap).isEmpty());
        return namespace;
    }

    private List<Integer> listeners() {
        return List.of(leaderPort, standbyPort, gatewayPort);
    }

    private void awaitOnEveryListener(String protocol, boolean accepted) {
        String bundle = bundle();
        listeners()
                .forEach(port -> eventually()
                        .until(() -> Handshakes.served(port, bundle, protocol).isPresent() == accepted));
    }

    private void awaitLogged(String... parts) {
        eventually()
                .until(() -> logged.stream().anyMatch(line -> Stream.of(parts).allMatch(line::contains)));
    }

    private boolean servesCurrentLeaf(int port) {
        X509Certificate served = Handshakes.served(port, bundle(), "TLSv1.3").orElseThrow();
        return served.equals(leaf(WEBHOOK_SECRET))
                && served.getIssuerX500Principal().equals(root().getSubjectX500Principal());
    }

    private X509Certificate root() {
        return leaf(CA);
    }

    private X509Certificate leaf(String secret) {
        return Pems.certificates(entries(secret).get("tls.crt")).get(0);
    }

    private ValidatingWebhookConfiguration configuration() {
        return admin.resources(ValidatingWebhookConfiguration.class)
                .withName(CONFIGURATION)
                .get();
    }

    private String injectedBundle() {
        return new String(
                Base64.getDecoder()
                        .decode(configuration()
                                .getWebhooks()
                                .get(0)
                                .getClientConfig()
                                .getCaBundle()),
                UTF_8);
    }

    private String errorOf(Service service) {
        return admin.resource(service)
                .get()
                .getMetadata()
                .getAnnotations()
                .getOrDefault("app.broker/serving-cert-error", "");
    }
}
