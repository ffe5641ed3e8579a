package dev.podbroker.cluster;

import static dev.podbroker.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.identity.Keys;
import dev.podbroker.settings.Routing;
import dev.podbroker.store.Digests;
import dev.podbroker.store.Json;
import dev.podbroker.testing.Client;
import dev.podbroker.testing.Prerequisites;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import tools.jackson.databind.JsonNode;

/** A gateway and a controller, apart, and what tests of them have in common. Names are unique to each test. */
abstract class ClusterFixture {
    private static Platform shared;

    record Platform(Installation installation, Broker gateway, Broker controller) {
        static final String ADMIN = "operator@example.com";
        private static final String EDITOR = "--broker.editor.users=" + ADMIN;

        static Platform start(Installation installation, Routing routing, String apiUrl) {
            int channel = Prerequisites.freePort();
            Broker gateway = new Broker(
                    installation,
                    "gateway",
                    routing,
                    null,
                    apiUrl,
                    "--admin=" + ADMIN,
                    EDITOR,
                    "--broker.channel.url=http://127.0.0.1:" + channel);
            Broker controller = new Broker(
                    installation,
                    "controller",
                    routing,
                    gateway.url(),
                    apiUrl,
                    "--admin=" + ADMIN,
                    EDITOR,
                    "--broker.channel.port=" + channel);
            return new Platform(installation, gateway.awaitReady(), controller.awaitReady());
        }
    }

    /** A signed-in user. */
    record Person(String address, Client client) {
        String namespace() {
            return "user-" + Digests.sha1(address).substring(0, 10);
        }

        String sessionId(String app) {
            return app + namespace().substring("user".length());
        }
    }

    Installation installation;
    KubernetesClient admin;

    /** By default one that all tests share, with host routing. */
    Platform platform() {
        synchronized (ClusterFixture.class) {
            if (shared == null) {
                Installation own = new Installation();
                shared = Platform.start(own, Routing.HOST, own.cluster.apiUrl());
            }
            return shared;
        }
    }

    Installation installationToUse() {
        return platform().installation();
    }

    /** Of the gateway, as the sign-in proxy. */
    Client client() {
        return platform().gateway().client();
    }

    @BeforeEach
    void connect() {
        installation = installationToUse();
        admin = installation.cluster.admin();
    }

    @AfterEach
    void removeAppsAndSessions() {
        if (installation != null) {
            installation.kubectl("delete", "bauc,bac", "--all", "--wait=false");
        }
    }

    static String unique(String prefix) {
        return prefix + "-" + Keys.randomHex(3);
    }

    Person person(String... groups) {
        return personAt(unique("ada") + "@example.com", groups);
    }

    Person personAt(String address, String... groups) {
        return new Person(address, client().as(address, groups));
    }

    /** An app that runs a script and then serves /tmp, with the lines of {@code more} added to its spec. */
    static String web(String name, String script, String more) {
        String command = Json.text(List.of(
                "sh",
                "-c",
                "trap 'exit 0' TERM; cd /tmp; echo hello > index.html; " + script
                        + "\nhttpd -f -p $(BROKER_PORT) & wait"));
        return app(
                name,
                "defaultRepo: " + Cluster.BUSYBOX + "\ndefaultTag: \"1\"\ncontainer: {port: 8080, command: " + command
                        + "}\n" + more);
    }

    static String app(String name, String spec) {
        return "apiVersion: gcp.solutions/v1\nkind: BrokerAppConfig\nmetadata: {name: " + name + "}\nspec:\n"
                + spec.indent(2);
    }

    static String session(String name, String app, String user, String more) {
        return "apiVersion: gcp.solutions/v1\nkind: BrokerAppUserConfig\nmetadata: {name: " + name + "}\nspec:\n"
                + ("appName: " + app + "\nuser: " + user + "\nstate: Running\n" + more).indent(2);
    }

    /** Applies a {@link #web} app under a new name. */
    String addApp(String script, String more) {
        String name = unique("web");
        applyApp(name, web(name, script, more));
        return name;
    }

    /** Returns when the controller has judged the app, and the gateway, whose watch may lag, knows its name. */
    void applyApp(String name, String yaml) {
        installation.apply(yaml);
        eventually().until(() -> {
            JsonNode app = installation.resource("brokerappconfigs", name);
            return app.at("/status/observedGeneration").equals(app.at("/metadata/generation"));
        });
        Client anyone = person().client();
        eventually().until(() -> anyone.session(name).status() != 404);
    }

    JsonNode readiness(String app) {
        return installation.resource("brokerappconfigs", app).at("/status/conditions/0");
    }

    JsonNode status(String session) {
        return installation.resource("brokerappuserconfigs", session).path("status");
    }

    /** Waits until the stored status has this phase and reason, and returns its message. */
    String awaitStatus(String session, String phase, String reason) {
        eventually().untilAsserted(() -> {
            JsonNode status = status(session);
            assertThat(status.path("phase").asString("") + " "
                            + status.path("reason").asString(""))
                    .as("%s", status)
                    .isEqualTo(phase + " " + reason);
        });
        return status(session).path("message").asString("");
    }

    /** Launches without waiting. */
    static void click(Person person, String app) {
        Client.Reply reply = person.client().send("PUT", "/api/v1/sessions/" + app, null);
        assertThat(reply.status()).as("%s", reply).isEqualTo(200);
    }

    Pod pod(Person person, String app) {
        return admin.pods()
                .inNamespace(person.namespace())
                .withName(person.sessionId(app))
                .get();
    }

    String podUid(Person person, String app) {
        Pod pod = pod(person, app);
        return pod == null ? "" : pod.getMetadata().getUid();
    }

    /** Waits until the session runs on a pod other than the given one. */
    void awaitNewPod(Person person, String app, String oldUid) {
        eventually()
                .untilAsserted(() -> assertThat(
                                status(person.sessionId(app)).path("instance").asString(oldUid))
                        .isNotEqualTo(oldUid));
        eventually().until(() -> person.client().session(app).field("phase"), "Running"::equals);
    }

    /** Reads a file that the person's running {@link #web} app serves. */
    static String fetch(Person person, String app, String file) {
        Client.Reply reply = person.client().visit(person.client().session(app).field("url") + file);
        assertThat(reply.status()).as("%s", reply).isEqualTo(200);
        return reply.body().strip();
    }
}
