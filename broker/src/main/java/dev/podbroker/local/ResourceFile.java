package dev.podbroker.local;

import dev.podbroker.store.Json;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The content of one resource's file. Edits are laid over the JSON as it was read, so that fields of other releases
 * survive.
 *
 * @param json never changed once it is here
 * @param damage why the file holds no resource, in which case {@code json} is empty
 */
record ResourceFile(ObjectNode json, @Nullable String damage) {
    /** As much as Kubernetes stores for one object. */
    static final int LARGEST = 1536 * 1024;

    static ResourceFile read(Path file) {
        try {
            if (FileVersion.of(file).size() > LARGEST) {
                return damaged("it is larger than " + LARGEST + " bytes");
            }
            String text = Files.readString(file);
            if (!(Json.parse(text.startsWith("\uFEFF") ? text.substring(1) : text, JsonNode.class)
                    instanceof ObjectNode json)) {
                return damaged("it holds no JSON object");
            }
            return hasSoundMetadata(json) ? new ResourceFile(json, null) : damaged("its metadata is malformed");
        } catch (JacksonException e) {
            int line = e.getLocation() == null ? 0 : e.getLocation().getLineNr();
            return damaged("it is not valid JSON" + (line > 0 ? " at line " + line : ""));
        } catch (IOException e) {
            return damaged(FileFaults.describe(e));
        }
    }

    private static boolean hasSoundMetadata(ObjectNode json) {
        try {
            return !json.hasNonNull("metadata") || Json.convert(json.path("metadata"), ObjectMeta.class) != null;
        } catch (JacksonException e) {
            return false;
        }
    }

    private static ResourceFile damaged(String why) {
        return new ResourceFile(Json.object(), why);
    }

    static boolean specsDiffer(ObjectNode one, ObjectNode other) {
        return !one.path("spec").equals(other.path("spec"));
    }

    /** Makes in {@code stored} the changes that lead from {@code before} to {@code after}, and no others. */
    static JsonNode patched(JsonNode stored, JsonNode before, JsonNode after) {
        if (!(stored instanceof ObjectNode object) || !before.isObject() || !after.isObject()) {
            return after;
        }
        ObjectNode result = object.deepCopy();
        before.propertyNames().stream().filter(name -> !after.has(name)).forEach(result::remove);
        for (Map.Entry<String, JsonNode> field : after.properties()) {
            String name = field.getKey();
            if (!field.getValue().equals(before.get(name))) {
                result.set(name, patched(object.path(name), before.path(name), field.getValue()));
            }
        }
        return result;
    }
}
