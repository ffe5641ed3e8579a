package dev.podbroker.install;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.podbroker.store.Json;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.schema.CoreSchema;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Turns the text of cert-manager's manifest into the objects to apply: checked, in order, and marked as ours. */
final class CertManagerManifest {
    /** The groups are the image's name, tag and digest. */
    private static final Pattern IMAGE =
            Pattern.compile("(?:.*/)?(cert-manager-[a-z]+):([^@/]+)(@sha256:[0-9a-f]{64})?");

    /** The one image that no pod of the manifest runs. */
    private static final String SOLVER_FLAG = "--acme-http01-solver-image=";

    private final String origin;
    private final Version version;
    private final @Nullable String registry;

    CertManagerManifest(String origin, Version version, @Nullable String registry) {
        this.origin = origin;
        this.version = version;
        this.registry = registry;
    }

    List<Item> parse(String text) {
        Map<String, Item> items = new LinkedHashMap<>();
        LoadSettings settings =
                LoadSettings.builder().setSchema(new CoreSchema()).build();
        try {
            for (Object document : new Load(settings).loadAllFromString(text)) {
                if (document != null) {
                    Item item = item(Json.tree(document));
                    require(items.put(item.title(), item) == null, "holds " + item.title() + " twice");
                }
            }
        } catch (YamlEngineException | JacksonException e) {
            throw new InstallException(origin + " is not a manifest in YAML: " + e.getMessage(), e);
        }
        for (Item needed : CertManagerProbe.definitions()) {
            require(items.containsKey(needed.title()), "lacks " + needed.title());
        }
        require(items.values().stream().anyMatch(item -> item.kind().equals(Kind.DEPLOYMENT)), "has no Deployment");
        return items.values().stream()
                .sorted(Comparator.comparing(item -> Kind.OF_CERT_MANAGER.indexOf(item.kind())))
                .toList();
    }

    private Item item(JsonNode document) {
        Kind kind = kindOf(document);
        require(document.at("/metadata/name").isString(), "has a " + kind.name() + " with no name");
        require(
                !kind.namespaced() || document.at("/metadata/namespace").isString(),
                "gives no namespace for the " + kind.name() + " "
                        + document.at("/metadata/name").asString());
        if (kind.equals(Kind.DEPLOYMENT)) {
            document.at("/spec/template/spec/containers").forEach(this::settleImages);
            document.at("/spec/template/spec/initContainers").forEach(this::settleImages);
        }
        Item item = Item.of(kind, document);
        item.object()
                .setMetadata(item.object()
                        .getMetadata()
                        .edit()
                        .withNamespace(
                                kind.namespaced() ? item.object().getMetadata().getNamespace() : null)
                        .addToLabels(Marks.OUR_CERT_MANAGER)
                        .addToAnnotations(Marks.VERSION, version.toString())
                        .addToAnnotations(Marks.DIGEST, Json.digest(document))
                        .build());
        return item;
    }

    private Kind kindOf(JsonNode document) {
        String apiVersion = document.path("apiVersion").asString("");
        String name = document.path("kind").asString("");
        require(!name.isEmpty(), "has a document that is no Kubernetes object");
        return Kind.OF_CERT_MANAGER.stream()
                .filter(kind ->
                        kind.apiVersion().equals(apiVersion) && kind.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new InstallException(origin + " holds a " + name + " (" + apiVersion
                        + "), which is no part of cert-manager's release manifest"));
    }

    private void settleImages(JsonNode container) {
        String image = image(container.path("image").asString(""));
        ((ObjectNode) container).put("image", image);
        if (container.path("args") instanceof ArrayNode args) {
            for (int i = 0; i < args.size(); i++) {
                String arg = args.get(i).asString("");
                if (arg.startsWith(SOLVER_FLAG)) {
                    args.set(i, SOLVER_FLAG + image(arg.substring(SOLVER_FLAG.length())));
                }
            }
        }
    }

    private String image(String image) {
        Matcher parts = IMAGE.matcher(image);
        require(
                parts.matches() && parts.group(2).equals("v" + version),
                "names the image '" + image + "', which is not of cert-manager v" + version
                        + ", the version that this release pins");
        return registry == null ? image : registry + "/" + image.substring(parts.start(1));
    }

    private void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new InstallException(origin + " " + otherwise);
        }
    }
}
