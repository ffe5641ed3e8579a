package dev.podbroker.selkies.images;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.re2j.Pattern;
import dev.podbroker.store.Json;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** A name and password for one registry, as the value of an {@code Authorization} header. */
record Login(String header) {
    /** Each wrong one costs a round of requests, and may count towards a lock-out. */
    private static final int MOST = 5;

    /**
     * Picks the entries that a kubelet would use for the repository, the most specific first.
     *
     * @param configs the {@code .dockerconfigjson} of each pull secret
     */
    static List<Login> forRepository(Repository repository, List<String> configs) {
        return configs.stream()
                .flatMap(Login::entries)
                .map(entry -> Map.entry(withoutScheme(entry.getKey()), entry.getValue()))
                .filter(entry -> covers(entry.getKey(), repository))
                .sorted(Map.Entry.<String, JsonNode>comparingByKey().reversed())
                .flatMap(entry -> of(entry.getValue()).stream())
                .distinct()
                .limit(MOST)
                .toList();
    }

    private static Stream<Map.Entry<String, JsonNode>> entries(String config) {
        try {
            return Json.parse(config, JsonNode.class).path("auths").properties().stream();
        } catch (JacksonException e) {
            return Stream.empty(); // One broken Secret must not hide the others.
        }
    }

    private static Optional<Login> of(JsonNode entry) {
        String auth = entry.path("auth").asString("").strip();
        String username = entry.path("username").asString("");
        try {
            byte[] pair = auth.isEmpty()
                    ? (username + ":" + entry.path("password").asString("")).getBytes(UTF_8)
                    : Base64.getDecoder().decode(auth);
            return auth.isEmpty() && username.isEmpty()
                    ? Optional.empty()
                    : Optional.of(new Login("Basic " + Base64.getEncoder().encodeToString(pair)));
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    private static String withoutScheme(String key) {
        return key.replaceFirst("^https?://", "")
                .replaceFirst("^([^/]*)/v[12](/|$)", "$1/")
                .replaceFirst("/+$", "");
    }

    /** A star stands for part of one label of the host. A path covers itself and what is below it. */
    private static boolean covers(String key, Repository repository) {
        String[] parts = key.split("/", 2);
        String host = Arrays.stream(
                        Repository.canonical(parts[0].toLowerCase(Locale.ROOT)).split("\\*", -1))
                .map(Pattern::quote)
                .collect(Collectors.joining("[^.:]*"));
        return Pattern.matches(host, repository.registry())
                && (parts.length == 1 || (repository.path() + "/").startsWith(parts[1] + "/"));
    }

    @Override
    public String toString() {
        return "Login";
    }
}
