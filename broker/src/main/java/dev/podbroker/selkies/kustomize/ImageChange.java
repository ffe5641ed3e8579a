package dev.podbroker.selkies.kustomize;

import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Replaces one repository in every container. An empty part keeps the old one. */
public record ImageChange(String oldRepo, String newRepo, String newTag, String digest) {

    void applyTo(JsonNode tree) {
        for (String list : List.of("containers", "initContainers")) {
            if (tree.path(list).isArray()) {
                Trees.maps(tree, list).forEach(this::change);
            }
        }
        tree.forEach(this::applyTo);
    }

    private void change(ObjectNode container) {
        String image = Trees.text(container, "image");
        if (oldRepo.isEmpty() || !image.startsWith(oldRepo)) {
            return;
        }
        String version = image.substring(oldRepo.length());
        // A colon with a slash after it starts a registry's port.
        if (version.isEmpty() || ((version.startsWith(":") || version.startsWith("@")) && !version.contains("/"))) {
            container.put("image", (newRepo.isEmpty() ? oldRepo : newRepo) + newVersion(version));
        }
    }

    private String newVersion(String old) {
        if (!digest.isEmpty()) {
            return "@" + digest;
        }
        return newTag.isEmpty() ? old : ":" + newTag;
    }
}
