package dev.podbroker.selkies.kustomize;

import io.fabric8.zjsonpatch.CompatibilityFlags;
import io.fabric8.zjsonpatch.JsonPatch;
import io.fabric8.zjsonpatch.JsonPatchException;
import java.util.EnumSet;
import java.util.List;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Applies RFC 6902 patches, with the liberties of the Go library that bundles were written against. */
final class JsonPatches {
    private static final EnumSet<CompatibilityFlags> FLAGS = EnumSet.of(
            CompatibilityFlags.ALLOW_MISSING_TARGET_OBJECT_ON_REPLACE,
            CompatibilityFlags.FORBID_REMOVE_MISSING_OBJECT,
            CompatibilityFlags.MISSING_VALUES_AS_NULLS);
    private static final List<String> OPERATIONS = List.of("add", "remove", "replace", "move", "copy", "test");

    private JsonPatches() {}

    static void apply(Source source, Resource target, Budget budget) {
        List<YamlReader.Document> documents = YamlReader.read(source, budget);
        if (documents.isEmpty()
                || (documents.get(0).value().isArray()
                        && documents.get(0).value().isEmpty())) {
            throw source.whole().fault("the JSON patch is empty; a test of /kind does no harm");
        }
        YamlReader.Document patch = documents.get(0);
        if (!patch.value().isArray()) {
            throw patch.position().fault("a JSON patch must be a list of operations");
        }
        for (int i = 0; i < patch.items().size(); i++) {
            target.replace(
                    apply(patch.value().get(i), target.body(), patch.items().get(i), budget));
        }
    }

    /** One at a time, so that a failure has its line and copies cannot multiply unseen. */
    private static ObjectNode apply(JsonNode operation, ObjectNode object, Position where, Budget budget) {
        String op = Trees.text(operation, "op");
        String path = Trees.text(operation, "path");
        String from = Trees.text(operation, "from");
        if (!OPERATIONS.contains(op) || !path.startsWith("/")) {
            throw where.fault("an operation needs an op out of " + OPERATIONS + " and a path that starts with /");
        }
        if (path.endsWith("/-")
                && (op.equals("remove") || op.equals("replace"))
                && parent(object, path).isArray()) {
            throw where.fault(op + " " + path + " fails: - stands for the place after the last item");
        }
        int depth = (int) path.chars().filter(c -> c == '/').count();
        try {
            budget.spendCopy(
                    where, op.equals("copy") || op.equals("move") ? object.at(from) : operation.path("value"), depth);
            if (op.equals("test") && !operation.hasNonNull("value") && isAbsentKey(object, path)) {
                return object;
            }
            return (ObjectNode)
                    JsonPatch.apply(JsonNodeFactory.instance.arrayNode().add(operation), object, FLAGS);
        } catch (JsonPatchException
                | JacksonException
                | IllegalArgumentException
                | IllegalStateException
                | IndexOutOfBoundsException e) {
            // A failed test's message quotes the values, and one may be a password.
            throw where.fault(
                    op + " " + path + " fails: " + (op.equals("test") ? "the value differs" : e.getMessage()));
        }
    }

    private static boolean isAbsentKey(ObjectNode object, String path) {
        return object.at(path).isMissingNode() && parent(object, path).isObject();
    }

    private static JsonNode parent(ObjectNode object, String path) {
        return object.at(path.substring(0, path.lastIndexOf('/')));
    }
}
