package dev.podbroker.selkies.cluster;

import static dev.podbroker.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.catalog.Choices;
import dev.podbroker.kubernetes.Names;
import dev.podbroker.selkies.bundle.Bundles;
import dev.podbroker.selkies.bundle.Renderer;
import dev.podbroker.selkies.bundle.Surroundings;
import dev.podbroker.selkies.bundle.TemplateContext;
import dev.podbroker.selkies.bundle.Tenant;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Instance.State;
import dev.podbroker.session.Route;
import dev.podbroker.session.SessionKey;
import dev.podbroker.store.Json;
import dev.podbroker.testing.SampleBundles;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.node.ObjectNode;

/** Sessions that Selkies started are taken in as they run. */
abstract class AdoptionCases extends OnYard {
    private static final String VIRTUAL_SERVICES = """
            apiVersion: apiextensions.k8s.io/v1
            kind: CustomResourceDefinition
            metadata: {name: virtualservices.networking.istio.io}
            spec:
              group: networking.istio.io
              scope: Namespaced
              names: {kind: VirtualService, plural: virtualservices}
              versions:
                - name: v1beta1
                  served: true
                  storage: true
                  schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
            """;

    private static final String EGRESS = """
            apiVersion: networking.k8s.io/v1
            kind: NetworkPolicy
            metadata: {name: egress}
            spec: {podSelector: {}, policyTypes: [Egress]}
            ---
            apiVersion: v1
            kind: PersistentVolumeClaim
            metadata: {name: scratch}
            spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
            """;

    private final String oldCookie = ada + "#" + "0a".repeat(20);
    private final Tenant tenant = new Tenant(
            ada.address(), ada.address(), ada.id(), oldCookie, "abc-defg-hij", false, Choices.NONE, List.of());

    @BeforeAll
    static void addIstio(@TempDir Path folder) throws IOException {
        yard.api.loadCrds(Files.writeString(folder.resolve("istio.yaml"), VIRTUAL_SERVICES));
        Ref kind = new Ref("networking.istio.io/v1beta1", "VirtualService", "virtualservices", "default", "");
        eventually().until(() -> yard.admin.raw(kind.collectionPath()) != null);
    }

    @Test
    void aStatefulSetRunsOnUntouchedWithItsOwnRoutesAndEndsLikeAnyOther() {
        String app = yard.notes(Map.of("resource-egress.yaml", EGRESS), "");
        String id = new SessionKey(app, ada, null).id();
        applyAsSelkies(TemplateContext.session(yard.app(app), Surroundings.SAMPLE, tenant, Instant.EPOCH));
        String uid = yard.runPod(ada, id, "10.7.0.1").getMetadata().getUid();
        StatefulSet before = yard.statefulSet(ada, id);
        yard.put(SampleBundles.notesBundle(
                app, Map.of("jsonpatch-virtualservice-less.yaml", "[{op: remove, path: /spec/http/0}]")));

        yard.start(app, ada);

        Instance adopted = yard.seenByGateway(id, State.STARTED);
        assertThat(adopted.uid()).isEqualTo(uid);
        assertThat(adopted.routes()).extracting(Route::prefix).contains("/" + app + "/socket");
        assertThat(yard.statefulSet(ada, id)).isEqualTo(before);
        assertThat(yard.sessions.byCookie(app, oldCookie)).isPresent();
        assertThat(yard.admin
                        .network()
                        .networkPolicies()
                        .inNamespace(home)
                        .list()
                        .getItems())
                .hasSize(2)
                .allSatisfy(policy -> assertThat(Json.text(policy.getSpec())).contains(Yard.BROKER));

        eventually().until(() -> yard.instance(id).state(), State.STARTED::equals);
        yard.stop(id);
        assertThat(yard.api
                        .kubectl("", "-n", home, "get", "pods,sts,svc,cm,pvc,virtualservices", "-o", "name")
                        .lines())
                .containsExactly("persistentvolumeclaim/persist-" + id + "-desk-0");

        yard.start(app, ada);
        assertThat(yard.api.kubectl("", "-n", home, "get", "virtualservices", "-o", "name"))
                .as("Istio's are not applied")
                .isBlank();
    }

    @Test
    void aClaimKeepsItsPodItsKeyAndItsParams() throws Exception {
        String app = yard.kiosk();
        String id = new SessionKey(app, ada, null).id();
        var pod = yard.admin.resource(yard.poolPod(app, "claimed", "10.7.1.1", true));
        pod.edit(live -> live.edit()
                .editMetadata()
                .addToLabels(Map.of(Marks.MANAGED_BY, Marks.CLAIMED, Names.SESSION_LABEL, id))
                .addToAnnotations(Map.of(
                        Names.USER_ANNOTATION, ada.address().toUpperCase(Locale.ROOT),
                        Marks.SESSION_KEY, "abc-defg-hij",
                        Marks.KINDS, "Service,VirtualService",
                        Marks.USER_PARAMS, "{\"room\":\"7\"}"))
                .endMetadata()
                .build());
        applyAsSelkies(TemplateContext.reservation(yard.app(app), Surroundings.SAMPLE, tenant, Instant.EPOCH));
        yard.poolPod(app, "free", "10.7.1.2", true);
        Pod before = pod.get();

        yard.start(app, ada);

        assertThat(yard.seenByGateway(id, State.STARTED).uid())
                .isEqualTo(before.getMetadata().getUid());
        assertThat(pod.get()).isEqualTo(before);
        assertThat(yard.sessions.find(id).orElseThrow().sessionKey()).isEqualTo("abc-defg-hij");
        assertThat(yard.sessions.find(id).orElseThrow().userParams()).isEqualTo(Map.of("room", "7"));
        assertThat(yard.sessions
                        .poolPodAt(InetAddress.getByName("10.7.1.1"))
                        .orElseThrow()
                        .sessionId())
                .isEqualTo(id);
        yard.stop(id);
        assertThat(yard.names("pods", app)).containsExactly("free");
        assertThat(yard.names("services", app)).isEmpty();
    }

    private static void applyAsSelkies(TemplateContext context) {
        List<ObjectNode> objects =
                Renderer.render(context, Bundles.of(context.app().spec(), yard.controller.store()::configMap))
                        .all()
                        .stream()
                        .filter(object -> !Marks.isConfigConnector(object))
                        .toList();
        yard.api.kubectl(Json.text(Map.of("apiVersion", "v1", "kind", "List", "items", objects)), "apply", "-f", "-");
    }
}
