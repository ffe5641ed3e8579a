import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.Base64;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The API server's store. Keys and values are bytes, held as texts of one character for each. */
final class Etcd {
    /** etcd takes 128 in one transaction. */
    static final int MOST_AT_ONCE = 128;

    private final HttpClient client;
    private final String url;

    Etcd(HttpClient client, String url) {
        this.client = client;
        this.url = url;
    }

    /** Each object that has this in its namespace or name, except Events, which expire. */
    Map<String, String> objectsOf(String part) throws Exception {
        Map<String, String> objects = new TreeMap<>();
        String all = "\"key\": \"%s\", \"range_end\": \"%s\", \"keys_only\": true"
                .formatted(encode("/registry/"), encode("/registry0"));
        Matcher keys = Pattern.compile("\"key\":\"([^\"]+)").matcher(call("range", all));
        while (keys.find()) {
            String key = decode(keys.group(1));
            if (key.contains(part) && !key.startsWith("/registry/events/")) {
                objects.put(key, decode(AuditLog.field(call("range", "\"key\": \"" + keys.group(1) + "\""), "value")));
            }
        }
        if (objects.isEmpty()) {
            throw new IllegalStateException("etcd holds nothing of " + part);
        }
        return objects;
    }

    void put(Map<String, String> objects) throws Exception {
        call(
                "txn",
                objects.entrySet().stream()
                        .map(object -> "{\"request_put\": {\"key\": \"%s\", \"value\": \"%s\"}}"
                                .formatted(encode(object.getKey()), encode(object.getValue())))
                        .collect(Collectors.joining(",", "\"success\": [", "]")));
    }

    static String decode(String base64) {
        return new String(Base64.getDecoder().decode(base64), ISO_8859_1);
    }

    private static String encode(String bytes) {
        return Base64.getEncoder().encodeToString(bytes.getBytes(ISO_8859_1));
    }

    private String call(String operation, String fields) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(URI.create(url + "/v3/kv/" + operation))
                .version(HttpClient.Version.HTTP_1_1)
                .POST(HttpRequest.BodyPublishers.ofString("{" + fields + "}"))
                .build();
        HttpResponse<String> reply = client.send(request, BodyHandlers.ofString());
        if (reply.statusCode() != 200) {
            throw new IllegalStateException("etcd refused a " + operation + ": " + reply.body());
        }
        return reply.body();
    }
}
