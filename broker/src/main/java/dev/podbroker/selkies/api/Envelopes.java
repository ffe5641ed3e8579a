package dev.podbroker.selkies.api;

import dev.podbroker.facade.Facade;
import dev.podbroker.selkies.BundleSessions;
import dev.podbroker.session.PodFacts;
import dev.podbroker.store.Json;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The shapes of Selkies' replies. */
final class Envelopes {
    private Envelopes() {}

    static Facade.Reply json(int status, JsonNode body) {
        return new Facade.Reply(status, Map.of("Content-Type", "application/json"), Json.text(body));
    }

    static Facade.Reply message(int status, String message) {
        return json(status, envelope(status, message));
    }

    static CompletableFuture<Facade.Reply> now(Facade.Reply reply) {
        return CompletableFuture.completedFuture(reply);
    }

    /** Its {@code code} is 200 even where the HTTP status is not. */
    static Facade.Reply status(Sighting seen) {
        ObjectNode body = envelope(200, seen.state().word());
        body.set("session_keys", Json.tree(seen.notes("session-key")));
        body.set(
                "broker_objects",
                Json.tree(seen.notes("last-applied-object-types").stream()
                        .flatMap(kinds -> Arrays.stream(kinds.split(",", -1)))
                        .filter(kind -> !kind.isEmpty())
                        .distinct()
                        .toList()));
        List<PodFacts> pods = seen.pods();
        if (!pods.isEmpty()) {
            long ready = pods.stream().filter(PodFacts::ready).count();
            body.put("creation_timestamp", seen.createdAt());
            body.putObject("pod_status").put("ready", ready).put("waiting", pods.size() - ready);
        }
        Map<String, String> containers = new TreeMap<>();
        Map<String, String> images = new TreeMap<>();
        pods.forEach(pod -> {
            containers.putAll(pod.containers());
            images.putAll(pod.images());
        });
        Map.of("nodes", seen.nodes(), "pod_ips", seen.ips(), "containers", containers, "images", images)
                .forEach((name, value) -> {
                    JsonNode tree = Json.tree(value);
                    if (!tree.isEmpty()) {
                        body.set(name, tree);
                    }
                });
        return json(seen.state().httpStatus(), body);
    }

    static Facade.Reply session(Sighting seen, boolean withParams) {
        BundleSessions.BundleSession bundle = seen.bundle();
        ObjectNode body = Json.object()
                .put("ip", seen.ips().stream().findFirst().orElse(""))
                .put("session_key", bundle == null ? "" : bundle.sessionKey())
                .put("user", seen.key().user().address())
                .put(
                        "session_start",
                        seen.startedAt()
                                .map(at -> Long.toString(at.getEpochSecond()))
                                .orElse(""));
        body.set("user_params", withParams && bundle != null ? Json.tree(bundle.userParams()) : body.nullNode());
        return json(200, body);
    }

    private static ObjectNode envelope(int code, String status) {
        return Json.object()
                .put("code", code)
                .put("status", status)
                .putNull("session_keys")
                .putNull("broker_objects")
                .put("creation_timestamp", "");
    }
}
