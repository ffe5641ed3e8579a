import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.concurrent.atomic.AtomicInteger;

/** People who each launch one session through the gateway. Every reply is checked. */
final class Users {
    static final String ADMIN = "admin@example.com";

    private final int port;
    private final AtomicInteger count = new AtomicInteger();

    Users(int port) {
        this.port = port;
    }

    /** All of one length, for {@link Copies}. */
    static String address(int number) {
        return "person" + String.valueOf(1_000_000 + number).substring(1) + "@example.com";
    }

    static String hashOf(String user) throws Exception {
        return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-1").digest(user.getBytes(UTF_8)));
    }

    static String idOf(String user) throws Exception {
        return hashOf(user).substring(0, 10);
    }

    /** For users who were given their sessions in another way. */
    void growTo(int total) {
        count.set(total);
    }

    int count() {
        return count.get();
    }

    /** Returns the new user, once their pod has answered them through the relay. */
    String launch() throws Exception {
        String user = address(count.getAndIncrement());
        launch(user);
        return user;
    }

    void launch(String user) throws Exception {
        call("PUT", user, "/api/v1/sessions/notes?wait=60s", "\"phase\":\"Running\"");
        visit(user);
    }

    void stop(String user) throws Exception {
        call("DELETE", user, "/api/v1/sessions/notes", "\"phase\":\"Stop");
    }

    void visit(String user) throws Exception {
        call("GET", user, "/notes/", "for " + user);
    }

    void call(String method, String user, String path, String expected) throws Exception {
        var call = (HttpURLConnection)
                URI.create("http://localhost:" + port + path).toURL().openConnection(Proxy.NO_PROXY);
        call.setRequestMethod(method);
        call.setReadTimeout(70_000);
        call.setRequestProperty("Accept", "*/*");
        call.setRequestProperty("X-Forwarded-Email", user);
        call.setRequestProperty("X-Forwarded-Groups", "staff");
        int status = call.getResponseCode();
        try (InputStream in = status < 400 ? call.getInputStream() : call.getErrorStream()) {
            String body = in == null ? "" : new String(in.readAllBytes(), UTF_8);
            if (status != 200 || !body.contains(expected)) {
                throw new IllegalStateException("%s %s as %s gave %d, and not 200 with %s: %.1000s"
                        .formatted(method, path, user, status, expected, body));
            }
        }
    }
}
