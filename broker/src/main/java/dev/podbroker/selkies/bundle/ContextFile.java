package dev.podbroker.selkies.bundle;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Choices;
import dev.podbroker.store.Json;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Reads a recorded context: JSON with a stage, a tier, the templates' fields and perhaps pull secrets. */
public final class ContextFile {

    private ContextFile() {}

    /**
     * The context as the file has it. An absent field is empty.
     *
     * @throws IllegalArgumentException if the text is no such file
     */
    public static TemplateContext read(String json, App app) {
        try {
            return read(Json.parse(json, JsonNode.class), app);
        } catch (JacksonException e) {
            throw new IllegalArgumentException(e.getOriginalMessage(), e);
        }
    }

    private static TemplateContext read(JsonNode file, App app) {
        Stage stage = Stream.of(Stage.values())
                .filter(each -> each.name().toLowerCase(Locale.ROOT).equals(text(file, "stage")))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("stage must be session, pool or reservation"));
        JsonNode fields = file.path("context");
        if (!fields.isObject()) {
            throw new IllegalArgumentException("context must be an object");
        }
        JsonNode network = fields.path("NetworkPolicyData");
        return new TemplateContext(
                stage,
                app,
                new TemplateContext.Naming(
                        text(fields, "App"),
                        text(fields, "ServiceName"),
                        text(fields, "Namespace"),
                        text(fields, "FullName"),
                        list(fields, "PullSecrets")),
                new Surroundings(
                        text(fields, "ProjectID"),
                        text(fields, "Region"),
                        text(fields, "ClientID"),
                        text(fields, "Domain"),
                        map(fields, "SysParams"),
                        text(network, "KubeDNSClusterIP"),
                        list(network, "AdditionalCIDRs"),
                        file.path("pullSecrets")
                                .valueStream()
                                .map(ContextFile::secret)
                                .toList()),
                new Tenant(
                        text(fields, "User"),
                        text(fields, "Username"),
                        text(fields, "ID"),
                        text(fields, "CookieValue"),
                        text(fields.path("AppParams"), "sessionKey"),
                        fields.path("Editable").asBoolean(false),
                        Choices.NONE,
                        List.of()),
                new TemplateContext.Configuration(
                        text(fields, "ImageRepo"),
                        text(fields, "ImageTag"),
                        text(file, "tier"),
                        map(fields, "UserParams"),
                        map(fields, "AppParams")),
                text(fields, "Timestamp"));
    }

    private static Secret secret(JsonNode object) {
        if (text(object.path("metadata"), "name").isEmpty()) {
            throw new IllegalArgumentException("each of pullSecrets needs a metadata.name");
        }
        return Json.convert(object, Secret.class);
    }

    private static String text(JsonNode parent, String field) {
        return parent.hasNonNull(field) ? parent.get(field).asString() : "";
    }

    private static List<String> list(JsonNode parent, String field) {
        return parent.path(field).valueStream().map(JsonNode::asString).toList();
    }

    private static Map<String, String> map(JsonNode parent, String field) {
        Map<String, String> map = new TreeMap<>();
        parent.path(field).forEachEntry((key, value) -> map.put(key, value.asString()));
        return map;
    }
}
