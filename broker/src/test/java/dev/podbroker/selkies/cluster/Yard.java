package dev.podbroker.selkies.cluster;

import static dev.podbroker.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Choices;
import dev.podbroker.catalog.Options;
import dev.podbroker.cluster.BareApiServer;
import dev.podbroker.identity.Caller;
import dev.podbroker.identity.Keys;
import dev.podbroker.identity.User;
import dev.podbroker.kubernetes.Extension;
import dev.podbroker.kubernetes.KubernetesBackend;
import dev.podbroker.kubernetes.Names;
import dev.podbroker.kubernetes.SessionObjects;
import dev.podbroker.selkies.BundleSessions;
import dev.podbroker.selkies.SelkiesSettings;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Launch;
import dev.podbroker.session.SessionKey;
import dev.podbroker.session.StartException;
import dev.podbroker.session.Workloads;
import dev.podbroker.settings.BrokerSettings;
import dev.podbroker.settings.NodeSettings;
import dev.podbroker.settings.Routing;
import dev.podbroker.store.Json;
import dev.podbroker.store.Subscription;
import dev.podbroker.testing.Prerequisites;
import dev.podbroker.testing.SampleBundles;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatusBuilder;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.net.InetAddress;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/**
 * A controller's and a gateway's back end on a real API server, each with the chart's rights. No controller of
 * Kubernetes runs there, so tests make the pods themselves.
 */
final class Yard implements AutoCloseable {
    static final String BROKER = BrokerSettings.DEFAULT_NAMESPACE;

    final BareApiServer api =
            BareApiServer.start("--disable-admission-plugins=StorageObjectInUseProtection", "--allow-privileged");
    final KubernetesClient admin = api.admin();
    final KubernetesBackend controller;
    final KubernetesBackend gateway;
    final Workloads workloads;
    final BundleSessions sessions;

    /** What a controller that no longer leads would write with. */
    Runs lateRuns;

    private Subscription leading;

    Yard() {
        api.install(BROKER);
        api.kubectl(
                "",
                "apply",
                "-f",
                Prerequisites.checkout().resolve("infra/rbac.yaml").toString());
        api.apply(BROKER, SampleBundles.rights(BROKER));
        api.apply(
                "kube-system",
                "{apiVersion: v1, kind: Service, metadata: {name: kube-dns}, spec: {ports: [{port: 53}]}}");
        controller = backend("controller");
        gateway = backend("gateway");
        workloads = controller.workloads();
        sessions = (BundleSessions) gateway.extension().orElseThrow();
        eventually().until(() -> controller.ready().isDone() && gateway.ready().isDone());
        lead();
    }

    static String unique(String prefix) {
        return prefix + "-" + Keys.randomHex(3);
    }

    static User someone() {
        return User.of(unique("ada+x") + "@example.com");
    }

    void lead() {
        leading = workloads.lead();
    }

    void resign() {
        leading.close();
    }

    /** Stores apps and ConfigMaps, and returns when the controller has seen them. */
    void put(String... objects) {
        for (String json : objects) {
            GenericKubernetesResource object = admin.getKubernetesSerialization()
                    .convertValue(Json.parse(json, Map.class), GenericKubernetesResource.class);
            admin.resource(object).inNamespace(BROKER).forceConflicts().serverSideApply();
            String name = object.getMetadata().getName();
            controller.store().refreshConfigMap(name);
            controller.store().apps().fetch(name);
        }
    }

    String notes(Map<String, String> files, String more) {
        String app = unique("notes");
        put(SampleBundles.notesBundle(app, files), SampleBundles.notes(app, more));
        return app;
    }

    /** Returns when its Deployment is there. */
    String kiosk() {
        String app = unique("kiosk");
        put(
                SampleBundles.kioskBundle(app, Map.of()),
                SampleBundles.kioskUserBundle(app, Map.of()),
                SampleBundles.kiosk(app, ""));
        eventually().until(() -> names("deployments", app), List.of(app)::equals);
        return app;
    }

    App app(String name) {
        return new App(controller.store().apps().get(name).orElseThrow(), null);
    }

    Launch launch(SessionKey key, Choices choices) {
        App app = app(key.app());
        Options options = Options.of(app, new Caller(key.user(), Set.of()), choices);
        return new Launch(key, key.id(), 1, app, options, choices, Routing.HOST, Keys.randomHex(16), "");
    }

    /** Returns the session's id. */
    String start(String app, User user) {
        SessionKey key = new SessionKey(app, user, null);
        workloads.start(launch(key, Choices.NONE));
        return key.id();
    }

    StartException refusal(String app, User user) {
        return catchThrowableOfType(StartException.class, () -> start(app, user));
    }

    Instance instance(String id) {
        return controller.instances().find(id).orElseThrow();
    }

    Instance seenByGateway(String id, Instance.State state) {
        return eventually()
                .until(() -> gateway.instances().find(id).filter(each -> each.state() == state), Optional::isPresent)
                .orElseThrow();
    }

    void stop(String id) {
        workloads.stop(instance(id));
        eventually().until(() -> controller.instances().find(id).isEmpty());
    }

    /** Of a kind in the core or the apps group. */
    List<String> names(String plural, String namespace) {
        String group = Set.of("deployments", "statefulsets").contains(plural) ? "/apis/apps/v1" : "/api/v1";
        return Json.parse(admin.raw(group + "/namespaces/" + namespace + "/" + plural), JsonNode.class)
                .path("items")
                .valueStream()
                .map(item -> Marks.meta(item, "name"))
                .toList();
    }

    StatefulSet statefulSet(User user, String id) {
        return admin.apps()
                .statefulSets()
                .inNamespace(Names.namespace(user))
                .withName(id + "-desk")
                .require();
    }

    /** As the StatefulSet's controller and a kubelet would. */
    Pod runPod(User user, String id, String ip) {
        StatefulSet set = statefulSet(user, id);
        PodTemplateSpec template = set.getSpec().getTemplate();
        String name = set.getMetadata().getName() + "-0";
        template.getSpec()
                .getVolumes()
                .add(new VolumeBuilder()
                        .withName("persist")
                        .withNewPersistentVolumeClaim("persist-" + name, false)
                        .build());
        PersistentVolumeClaim home = set.getSpec().getVolumeClaimTemplates().get(0);
        home.getMetadata().setName("persist-" + name);
        admin.resource(home).inNamespace(Names.namespace(user)).serverSideApply();
        return pod(set, template, name, ip, true);
    }

    /** As the pool's ReplicaSet and a kubelet would. Returns when the controller has seen it. */
    Pod poolPod(String app, String name, String ip, boolean ready) {
        var pool = admin.apps().deployments().inNamespace(app).withName(app).require();
        pool.getSpec().getTemplate().getMetadata().getLabels().put("pod-template-hash", "abc");
        Pod pod = pod(pool, pool.getSpec().getTemplate(), name, ip, ready);
        BundleSessions seen = (BundleSessions) controller.extension().orElseThrow();
        eventually().until(() -> seen.poolPodAt(InetAddress.getByName(ip)).isPresent());
        return pod;
    }

    @Override
    public void close() {
        resign();
        gateway.close();
        controller.close();
        api.close();
    }

    private Pod pod(HasMetadata owner, PodTemplateSpec template, String name, String ip, boolean ready) {
        Pod pod = new Pod();
        pod.setMetadata(template.getMetadata());
        pod.getMetadata().setNamespace(owner.getMetadata().getNamespace());
        pod.getMetadata().setName(name);
        pod.addOwnerReference(owner).setController(true);
        pod.setSpec(template.getSpec());
        Pod created = admin.resource(pod).create();
        created.setStatus(new PodStatusBuilder()
                .withPhase("Running")
                .withPodIP(ip)
                .addNewCondition()
                .withType("Ready")
                .withStatus(ready ? "True" : "False")
                .endCondition()
                .build());
        return admin.resource(created).updateStatus();
    }

    private KubernetesBackend backend(String role) {
        KubernetesBackend backend = new KubernetesBackend(
                        api.clientOf(BROKER, "pod-broker-" + role),
                        new SessionObjects(BROKER, BrokerSettings.Pods.DEFAULTS),
                        new NodeSettings(NodeSettings.PrePull.NONE, "localhost/busybox:1"),
                        role.equals("controller"),
                        Clock.systemUTC())
                .with(this::extension);
        backend.start();
        return backend;
    }

    private Extension extension(Extension.Toolkit toolkit) {
        if (toolkit.supplies() != null) {
            lateRuns = new Runs(toolkit.api(), BROKER);
        }
        SelkiesSettings settings =
                SelkiesSettings.from(Map.of("PROJECT_ID", "demo")).withDefaults("broker.example.com");
        return new BundleExtension(toolkit, settings, Routing.HOST, Clock.systemUTC());
    }
}
