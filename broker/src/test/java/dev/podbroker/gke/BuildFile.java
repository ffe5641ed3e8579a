package dev.podbroker.gke;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.store.Json;
import dev.podbroker.testing.Prerequisites;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A cloudbuild.yaml, read as Cloud Build reads it. */
public record BuildFile(JsonNode tree) {
    public static final String MAIN = "cloudbuild.yaml";
    public static final String APP = "infra/gke/app-template/cloudbuild.yaml";
    static final String PROJECT = "demo-project";

    private static final Map<String, String> BUILT_IN = Map.of("PROJECT_ID", PROJECT, "BUILD_ID", "build-1");
    private static final Pattern REFERENCE = Pattern.compile("\\$\\$|\\$\\{?([A-Z_][A-Z0-9_]*)}?");
    private static final Set<String> KEYS =
            Set.of("steps", "substitutions", "options", "images", "serviceAccount", "logsBucket", "timeout", "tags");

    public static BuildFile read(String path) {
        try {
            return parse(Files.readString(Prerequisites.checkout().resolve(path)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static BuildFile parse(String yaml) {
        return new BuildFile(Json.tree(new Load(LoadSettings.builder().build()).loadFromString(yaml)));
    }

    List<JsonNode> steps() {
        return tree.path("steps").valueStream().toList();
    }

    public JsonNode step(String id) {
        return steps().stream()
                .filter(step -> step.path("id").asString().equals(id))
                .findFirst()
                .orElseThrow();
    }

    /** What a step's {@code env} comes to with these substitutions. */
    public Map<String, String> environment(String id, Map<String, String> given) {
        Map<String, String> values = new HashMap<>(BUILT_IN);
        tree.path("substitutions").forEachEntry((name, value) -> values.put(name, value.asString()));
        assertThat(values.keySet()).containsAll(given.keySet());
        values.putAll(given);
        Map<String, String> environment = new HashMap<>();
        for (JsonNode entry : step(id).path("env")) {
            String[] pair = entry.asString().split("=", 2);
            environment.put(
                    pair[0],
                    REFERENCE
                            .matcher(pair[1])
                            .replaceAll(match -> Matcher.quoteReplacement(values.get(match.group(1)))));
        }
        return environment;
    }

    /** What the service would refuse, though the schema does not. */
    List<String> faults() {
        List<String> faults = new ArrayList<>();
        tree.propertyNames().stream()
                .filter(key -> !KEYS.contains(key))
                .forEach(key -> faults.add("unknown key " + key));

        Collection<String> defined = tree.path("substitutions").propertyNames();
        Set<String> used = references();
        used.stream()
                .filter(name -> !defined.contains(name) && !BUILT_IN.containsKey(name))
                .forEach(name -> faults.add("undefined " + name));
        defined.stream().filter(name -> !used.contains(name)).forEach(name -> faults.add("unused " + name));
        defined.stream().filter(name -> !name.matches("_[A-Z0-9_]+")).forEach(name -> faults.add("bad name " + name));

        Set<String> earlier = new HashSet<>(Set.of("-"));
        for (JsonNode step : steps()) {
            step.path("waitFor")
                    .valueStream()
                    .map(JsonNode::asString)
                    .filter(id -> !earlier.contains(id))
                    .forEach(id -> faults.add("no earlier step " + id));
            if (!earlier.add(step.path("id").asString())) {
                faults.add("two steps " + step.path("id").asString());
            }
            if (step.has("script") && (step.has("args") || step.has("entrypoint"))) {
                faults.add("script beside args");
            }
        }

        boolean noBucket = Set.of("CLOUD_LOGGING_ONLY", "NONE")
                .contains(tree.at("/options/logging").asString(""));
        if (tree.has("serviceAccount") && noBucket == tree.has("logsBucket")) {
            faults.add("an account needs one place for its log");
        }
        if (!tree.has("timeout")) {
            faults.add("no timeout");
        }
        return faults;
    }

    /** The ids of all steps that end before this one starts. */
    Set<String> before(String id) {
        JsonNode step = step(id);
        Stream<JsonNode> awaited = step.has("waitFor")
                ? step.path("waitFor").valueStream()
                : steps().stream().takeWhile(other -> !other.equals(step)).map(other -> other.path("id"));
        Set<String> ids = new HashSet<>();
        awaited.map(JsonNode::asString).filter(other -> !other.equals("-")).forEach(other -> {
            if (ids.add(other)) {
                ids.addAll(before(other));
            }
        });
        return ids;
    }

    private Set<String> references() {
        ObjectNode substituted = (ObjectNode) tree.deepCopy();
        substituted.remove("substitutions");
        substituted.path("steps").forEach(step -> ((ObjectNode) step).remove("script"));
        return REFERENCE
                .matcher(substituted.toString())
                .results()
                .map(match -> match.group(1))
                .filter(Objects::nonNull)
                .collect(Collectors.toCollection(TreeSet::new));
    }
}
