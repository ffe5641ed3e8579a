package dev.podbroker.cluster;

import static dev.podbroker.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.testing.Client;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** One user of one of the {@link DrillApps}, who remembers what they saved and checks each answer against it. */
final class DrillUser {
    final String app;
    final ClusterFixture.Person person;

    private final boolean hasHome;
    private final Set<String> notes = ConcurrentHashMap.newKeySet();
    private volatile String url;

    /** The broker said no, which an outage may excuse. A wrong answer is an {@link AssertionError}, which nothing does. */
    static final class RefusedException extends RuntimeException {
        RefusedException(String what, Object reply) {
            super(what + ": " + reply);
        }
    }

    DrillUser(Client front, String app, boolean hasHome) {
        String address = ClusterFixture.unique("user") + "@example.com";
        this.person = new ClusterFixture.Person(address, front.as(address));
        this.app = app;
        this.hasHome = hasHome;
    }

    String sessionId() {
        return person.sessionId(app);
    }

    String url() {
        return url;
    }

    /** The part of the session's id that the names of its namespace and its other objects share. */
    String userId() {
        return person.namespace().substring("user-".length());
    }

    /** Returns when the session runs. */
    void launch() {
        wish("PUT", "?wait=120s", "Starting", "Running");
    }

    /** Returns when the session has stopped. */
    void stop() {
        wish("DELETE", "?wait=120s", "Stopping", "Stopped");
    }

    void askToLaunch() {
        send("PUT", "");
    }

    void askToStop() {
        send("DELETE", "");
    }

    /** Asks for nothing, so a wish that was lost is not made good. */
    void awaitPhase(String phase) {
        eventually().alias(toString()).until(() -> send("GET", "").field("phase"), phase::equals);
    }

    /** Saves a new file in the home, and does as {@link #visit}. It waits, as one gateway may hear of a start after another. */
    String save() {
        String note = ClusterFixture.unique("n");
        String pod = call(person.client().with("Prefer", "wait=120"), "/note/" + note);
        if (hasHome) {
            notes.add(note);
        }
        return pod;
    }

    /** Checks that nobody else has been in the pod and that every saved file is there. Returns the pod's name. */
    String visit() {
        return call(person.client(), "/");
    }

    DrillStream stream(String path) throws IOException {
        return new DrillStream(person.client(), url, path);
    }

    @Override
    public String toString() {
        return sessionId();
    }

    /** By POST, which the client never repeats by itself, so that no failure is hidden. */
    private String call(Client client, String path) {
        Set<String> saved = Set.copyOf(notes);
        Client.Reply reply = client.at(url).send("POST", path, null);
        if (reply.status() != 200) {
            throw new RefusedException(this + " POST " + path, reply);
        }
        List<String> lines = reply.body().lines().toList();
        assertThat(lines.get(1)).as("who has been in the pod of %s", this).isEqualTo(person.address());
        assertThat(Set.of(lines.get(2).split(" ", -1)).containsAll(saved))
                .as("the home of %s has %s, and should have %s", this, lines.get(2), saved)
                .isTrue();
        return lines.get(0);
    }

    /** A gateway that shuts down ends a wait early, with the session as it is. */
    private void wish(String method, String query, String meanwhile, String phase) {
        Client.Reply reply = send(method, query);
        if (reply.field("phase").equals(meanwhile) && "close".equals(reply.header("Connection"))) {
            reply = send(method, query);
        }
        if (!reply.field("phase").equals(phase)) {
            throw new RefusedException(this + " " + method, reply);
        }
    }

    private Client.Reply send(String method, String query) {
        Client.Reply reply = person.client().send(method, "/api/v1/sessions/" + app + query, null);
        if (reply.status() != 200) {
            throw new RefusedException(this + " " + method, reply);
        }
        url = reply.field("url");
        return reply;
    }
}
