package dev.podbroker.selkies.cluster;

import static dev.podbroker.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podbroker.catalog.Choices;
import dev.podbroker.identity.User;
import dev.podbroker.selkies.BundleSessions;
import dev.podbroker.session.Homes;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Instance.State;
import dev.podbroker.session.Route;
import dev.podbroker.session.SessionKey;
import dev.podbroker.session.StartException;
import dev.podbroker.store.Json;
import dev.podbroker.store.StaleWriteException;
import dev.podbroker.testing.SampleBundles;
import dev.podbroker.testing.Samples;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ManagedFieldsEntry;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

/** Applying a session's objects, and removing them. */
abstract class RunCases extends OnYard {
    private static final String EXTRAS = """
            {apiVersion: v1, kind: ConfigMap, metadata: {name: kept, labels: {app.broker/deletion-policy: abandon}}}
            ---
            apiVersion: v1
            kind: PersistentVolumeClaim
            metadata: {name: scratch}
            spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
            """;

    @Test
    void aGatewayFindsTheRoutesWithTheSessionsOwnPodAndKnowsItsCookie() {
        String app = yard.notes(Map.of(), "");
        User bob = Yard.someone();
        String id = yard.start(app, ada);
        String bobs = yard.start(app, bob);
        assertThat(yard.instance(id).cause().reason()).isEqualTo("WaitingForPod");
        yard.runPod(bob, bobs, "10.9.0.2");
        String uid = yard.runPod(ada, id, "10.9.0.1").getMetadata().getUid();

        Instance instance = yard.seenByGateway(id, State.STARTED);

        assertThat(instance.uid()).isEqualTo(uid);
        assertThat(instance.routes())
                .extracting(Route::endpoint)
                .containsExactly(
                        new Route.Endpoint(uid, new InetSocketAddress("10.9.0.1", 8090)),
                        new Route.Endpoint(uid, new InetSocketAddress("10.9.0.1", 8080)),
                        new Route.Endpoint(uid, new InetSocketAddress("10.9.0.1", 8080)));
        StatefulSet set = yard.statefulSet(ada, id);
        assertThat(set.getMetadata().getManagedFields())
                .extracting(ManagedFieldsEntry::getOperation)
                .containsExactly("Apply");
        BundleSessions.BundleSession session = yard.sessions.find(id).orElseThrow();
        assertThat(session.sessionKey()).matches("[a-z]{3}-[a-z]{4}-[a-z]{3}");
        assertThat(Json.text(set)).contains("broker_" + app + "=" + session.cookieValue());
        assertThat(yard.sessions.byCookie(app, session.cookieValue()))
                .map(each -> each.sessionId())
                .hasValue(id);
        assertThat(yard.sessions.byCookie("other", session.cookieValue())).isEmpty();
        assertThat(yard.admin.raw("/api/v1/namespaces/" + Yard.BROKER + "/configmaps"))
                .doesNotContain(session.cookieValue());

        yard.stop(id);
        yard.start(app, ada);
        eventually()
                .until(() -> yard.sessions.byCookie(app, session.cookieValue()).isEmpty());
        assertThat(Json.text(yard.statefulSet(ada, id))).doesNotContain(session.cookieValue());
        eventually()
                .until(() -> yard.sessions
                        .find(id)
                        .filter(next -> !next.sessionKey().equals(session.sessionKey()))
                        .isPresent());
    }

    @Test
    void whatWasAppliedIsRemovedByTheNextLeaderThoughPodAppAndBundleHaveGone() {
        String app = yard.notes(Map.of("resource-extras.yaml", EXTRAS), "");
        String id = yard.start(app, ada);
        yard.admin.resource(yard.runPod(ada, id, "10.9.1.1")).delete();
        yard.api.kubectl("", "-n", Yard.BROKER, "delete", "bac/" + app, "cm/" + app);

        yard.resign();
        yard.workloads.stop(yard.instance(id));
        yard.lead();

        eventually().until(() -> yard.names("configmaps", home), List.of(id + "-kept")::equals);
        assertThat(yard.controller.instances().find(id)).isEmpty();
        assertThat(yard.names("statefulsets", home)).isEmpty();
        assertThat(yard.names("services", home)).isEmpty();
        assertThat(yard.names("persistentvolumeclaims", home)).containsExactly("persist-" + id + "-desk-0");
        assertThat(yard.names("serviceaccounts", home)).containsExactly(home);
    }

    @Test
    void anObjectThatIsMarkedToBeAbandonedWhileItRunsStaysAndLosesItsOwner() {
        String id = yard.start(yard.notes(Map.of(), ""), ada);
        yard.api.kubectl("", "-n", home, "label", "service", id + "-desk", "app.broker/deletion-policy=abandon");

        yard.stop(id);

        assertThat(yard.admin
                        .services()
                        .inNamespace(home)
                        .withName(id + "-desk")
                        .require()
                        .getMetadata()
                        .getOwnerReferences())
                .isEmpty();
    }

    @Test
    void aHomeGoesOnlyWhenItIsNamedAndNoPodUsesIt() {
        SessionKey key = new SessionKey(yard.notes(Map.of(), ""), ada, "second");
        yard.workloads.start(yard.launch(key, Choices.NONE));
        yard.runPod(ada, key.id(), "10.9.2.1");
        yard.seenByGateway(key.id(), State.STARTED);
        Homes homes = yard.workloads.homes();
        String uid = eventually()
                .until(() -> homes.find(key), Optional::isPresent)
                .orElseThrow()
                .uid();
        assertThat(homes.find(new SessionKey(key.app(), ada, null))).isEmpty();

        assertThatThrownBy(() -> homes.delete(key, uid)).hasMessageContaining("still uses");
        eventually().until(() -> yard.instance(key.id()).state(), State.STARTED::equals);
        yard.stop(key.id());
        homes.delete(key, "another");
        assertThat(yard.names("persistentvolumeclaims", home)).hasSize(1);

        homes.delete(key, uid);
        assertThat(yard.names("persistentvolumeclaims", home)).isEmpty();
    }

    @Test
    void aLaunchDuringAShutdownWaitsUntilThePodHasGoneAndThenStarts() {
        String app = yard.notes(Map.of(), "");
        String id = yard.start(app, ada);
        var pod = yard.admin.resource(yard.runPod(ada, id, "10.9.3.1"));
        pod.edit(live -> live.edit()
                .editMetadata()
                .addToFinalizers("example.com/slow")
                .endMetadata()
                .build());
        eventually().until(() -> yard.instance(id).state(), State.STARTED::equals);
        Instance first = yard.instance(id);

        yard.workloads.stop(first);
        eventually().until(() -> pod.get().getMetadata().getDeletionTimestamp() != null);
        yard.start(app, ada);
        assertThat(yard.instance(id).state()).isEqualTo(State.TERMINATING);
        assertThat(yard.names("statefulsets", home)).isEmpty();
        assertThat(yard.names("services", home))
                .as("all else stays while a pod runs")
                .hasSize(1);

        yard.api.kubectl("", "-n", home, "patch", "pod", id + "-desk-0", "-p", "{\"metadata\":{\"finalizers\":null}}");
        eventually().until(() -> yard.controller.instances().find(id).isEmpty());
        yard.start(app, ada);
        yard.workloads.stop(first);
        assertThat(yard.instance(id).state()).isEqualTo(State.PENDING);
    }

    @Test
    void aFormerLeadersLateWritesChangeNothingOfTheNextRunAndLeaveNoAnchor() {
        String app = yard.notes(Map.of(), "");
        String id = yard.start(app, ada);
        Run old = eventually()
                .until(() -> yard.lateRuns.find(id), Optional::isPresent)
                .orElseThrow();
        ObjectNode anchor = (ObjectNode) Json.tree(
                yard.statefulSet(ada, id).getMetadata().getOwnerReferences().get(0));
        ConfigMap oldAnchor = yard.admin
                .configMaps()
                .inNamespace(home)
                .withName(Anchors.nameOf(old))
                .require();
        Ref ref = new Ref("v1", "ConfigMap", "configmaps", home, id + "-site");
        Placed late = new Placed(ref, (ObjectNode) Json.tree(Samples.yaml(
                "{apiVersion: v1, kind: ConfigMap, metadata: {name: " + ref.name() + "}, data: {late: write}}")));
        yard.stop(id);
        eventually().until(() -> yard.names("configmaps", home), List::isEmpty);
        yard.start(app, ada);
        AnyObjects objects = new AnyObjects(yard.admin);
        ObjectNode before = objects.get(ref).orElseThrow();

        assertThatThrownBy(() -> new Applier(yard.admin, yard.lateRuns, Yard.BROKER).applyOwn(late, old, anchor))
                .isInstanceOf(StaleWriteException.class);
        assertThatThrownBy(() -> objects.apply(
                        new Placed(ref, Fitting.ofRun(late.object(), old.uid())), "pod-broker-" + old.uid(), false))
                .as("a write that was already on its way")
                .hasMessageContaining("conflict");
        assertThatThrownBy(() -> yard.lateRuns.advance(old, old.progress().at(Run.Stage.REMOVING)))
                .isInstanceOf(StaleWriteException.class);
        yard.lateRuns.delete(old);
        oldAnchor.getMetadata().setResourceVersion(null);
        yard.admin.resource(oldAnchor).create();

        eventually().until(() -> !yard.names("configmaps", home).contains(Anchors.nameOf(old)));
        assertThat(objects.get(ref)).hasValue(before);
        assertThat(yard.names("configmaps", home))
                .contains(before.at("/metadata/ownerReferences/0/name").asString());
        assertThat(yard.instance(id).state()).isEqualTo(State.PENDING);
    }

    @Test
    void editingTheAppOrItsBundleChangesNothingThatRuns() {
        String app = yard.notes(Map.of(), "");
        String id = yard.start(app, ada);
        StatefulSet before = yard.statefulSet(ada, id);

        yard.put(
                SampleBundles.notesBundle(app, Map.of("resource-extras.yaml", EXTRAS)),
                SampleBundles.notes(app, "appParams: [{name: broker, default: elsewhere}]"));
        yard.resign();
        yard.lead();
        yard.start(app, ada);

        assertThat(yard.statefulSet(ada, id)).isEqualTo(before);
        assertThat(yard.instance(id).stamp().revision())
                .isNotEqualTo(yard.app(app).revision());
        yard.stop(id);
        yard.start(app, ada);
        assertThat(Json.text(yard.statefulSet(ada, id))).contains("elsewhere");
    }

    @Test
    void anObjectThatTheClusterRefusesIsNamedAndWhatCameBeforeItIsRemoved() {
        String patch = "[{op: add, path: /spec/template/spec/colour, value: red}]";
        String app = yard.notes(Map.of("jsonpatch-deploy-bad.yaml", patch), "");
        String id = new SessionKey(app, ada, null).id();

        StartException refusal = yard.refusal(app, ada);

        assertThat(refusal.mayPass()).isFalse();
        assertThat(refusal.why().message()).contains("StatefulSet " + id + "-desk", "colour");
        assertThat(yard.instance(id).state()).isEqualTo(State.LOST);
        yard.stop(id);
        assertThat(yard.names("services", home)).isEmpty();
    }

    @Test
    void aStrangersNamespaceOrObjectIsNeverTakenOver() {
        String app = yard.notes(Map.of(), "");
        yard.api.namespace(home);
        assertThat(yard.refusal(app, ada).why().reason()).isEqualTo("NamespaceTaken");
        assertThat(yard.names("serviceaccounts", home)).isEmpty();

        String id = new SessionKey(app, ada, null).id();
        yard.api.kubectl("", "annotate", "namespace", home, "app.broker/user=" + ada);
        yard.api.apply(
                home, "{apiVersion: v1, kind: ConfigMap, metadata: {name: " + id + "-site}, data: {mine: 'yes'}}");
        assertThat(yard.refusal(app, ada).why().reason()).isEqualTo("NameTaken");
        yard.stop(id);
        assertThat(yard.admin
                        .configMaps()
                        .inNamespace(home)
                        .withName(id + "-site")
                        .require()
                        .getData())
                .containsOnlyKeys("mine");
    }

    @Test
    void aDeletedStatefulSetIsReplaced() {
        String id = yard.start(yard.notes(Map.of(), ""), ada);
        assertThat(yard.workloads.examine(yard.instance(id)).state()).isEqualTo(State.PENDING);

        yard.admin.resource(yard.statefulSet(ada, id)).delete();

        assertThat(yard.workloads.examine(yard.instance(id)).state()).isEqualTo(State.LOST);
    }

    @Test
    void pullSecretsAreCopiedForTheRunAndTheBrokersOwnAreNot() {
        for (String name : List.of("login", "pod-broker-login")) {
            yard.admin
                    .resource(new SecretBuilder()
                            .withNewMetadata()
                            .withNamespace(Yard.BROKER)
                            .withName(name)
                            .endMetadata()
                            .withType("kubernetes.io/dockerconfigjson")
                            .withStringData(Map.of(".dockerconfigjson", "{}"))
                            .build())
                    .create();
        }
        String app = yard.notes(Map.of(), "");
        eventually().untilAsserted(() -> {
            String id = yard.start(app, ada);
            List<String> copied = yard.names("secrets", home);
            yard.stop(id);
            assertThat(copied).containsExactly(id + "-login");
        });
        assertThat(yard.names("secrets", home)).isEmpty();
    }
}
