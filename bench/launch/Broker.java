package launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;

/** The broker, as its users see it. */
final class Broker {
    private final HttpClient client = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
    private final Cluster cluster;
    private final int port;
    private int newUsers;

    Broker(Cluster cluster, int port) {
        this.cluster = cluster;
        this.port = port;
    }

    List<String> newUsers(int count) {
        return IntStream.range(0, count)
                .mapToObj(each -> user("new-" + ++newUsers))
                .toList();
    }

    boolean lists(String app) throws IOException, InterruptedException {
        return Checks.send(client, to("/api/v1/apps", user("reader")).build(), 200)
                .contains("\"name\":\"" + app + "\"");
    }

    Start start(String app, List<String> users) throws Exception {
        return Start.of(users.stream()
                .<Callable<Page>>map(user -> () -> launch(app, user))
                .toList());
    }

    /** Checks that each page came from a pod in its user's namespace, and then stops the sessions. */
    void stopCold(List<String> users, Start start) throws Exception {
        for (int i = 0; i < users.size(); i++) {
            byte[] digest =
                    MessageDigest.getInstance("SHA-1").digest(users.get(i).getBytes(UTF_8));
            requireOwner(
                    users.get(i),
                    "user-" + HexFormat.of().formatHex(digest, 0, 5),
                    start.pages().get(i));
        }
        stop(Manifests.APP, users);
    }

    void requireOwner(String user, String namespace, Page page) throws IOException, InterruptedException {
        String pod = cluster.get(Cluster.pods(namespace) + "/" + page.pod());
        Checks.require(pod.contains("\"app.broker/user\":\"" + user + "\""), page.pod() + " is not the pod of " + user);
    }

    /** Returns once the pods are gone. */
    void stop(String app, List<String> users) throws Exception {
        for (String user : users) {
            Checks.send(client, to(session(app), user).DELETE().build(), 200);
        }
        for (String user : users) {
            stopAndWait(app, user);
        }
        cluster.awaitNone("/api/v1/pods?labelSelector=!app.broker/spare,app.broker/broker=" + cluster.namespace());
    }

    /** Stops the session as soon as its status says that it has a pod. */
    void launchAndAbandon(String app, String user) throws Exception {
        Checks.send(client, to(session(app), user).PUT(BodyPublishers.noBody()).build(), 200);
        Checks.await(
                "the pod of " + user,
                20,
                () -> Checks.send(client, to(session(app), user).build(), 200).contains("\"reason\":\""));
        stopAndWait(app, user);
    }

    private void stopAndWait(String app, String user) throws IOException, InterruptedException {
        String session = Checks.send(client, to(awaited(app), user).DELETE().build(), 200);
        Checks.require(session.contains("\"phase\":\"Stopped\""), "the session did not stop: " + session);
    }

    private Page launch(String app, String user) throws IOException, InterruptedException {
        String session = Checks.send(
                client, to(awaited(app), user).PUT(BodyPublishers.noBody()).build(), 200);
        Checks.require(session.contains("\"phase\":\"Running\""), "the session did not start: " + session);
        return visit(app, user);
    }

    Page visit(String app, String user) throws IOException {
        try (Socket socket = new Socket(Proxy.NO_PROXY)) {
            socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), Checks.WAIT_SECONDS * 1000);
            return Page.fetch(socket, "/" + app + "/", "Host: localhost:" + port + "\r\nX-Forwarded-Email: " + user);
        }
    }

    private String user(String name) {
        return name + "@" + cluster.namespace() + ".example";
    }

    private static String session(String app) {
        return "/api/v1/sessions/" + app;
    }

    private static String awaited(String app) {
        return session(app) + "?wait=" + Checks.WAIT_SECONDS + "s";
    }

    private HttpRequest.Builder to(String path, String user) {
        return HttpRequest.newBuilder(URI.create("http://localhost:" + port + path))
                .header("X-Forwarded-Email", user)
                .timeout(Checks.REPLY_LIMIT);
    }
}
