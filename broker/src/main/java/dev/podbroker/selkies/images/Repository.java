package dev.podbroker.selkies.images;

import dev.podbroker.catalog.ImageRules;
import java.util.Optional;

/**
 * Where an image's tags are kept.
 *
 * @param registry a host, with its port if it has one
 */
record Repository(String registry, String path) {
    static final String DOCKER_HUB = "registry-1.docker.io";

    /** Empty for what no registry could list. Plain {@code localhost} is how tools name images that are only on a node. */
    static Optional<Repository> of(String name) {
        if (!ImageRules.isRepository(name) || name.startsWith("localhost/")) {
            return Optional.empty();
        }
        int slash = name.indexOf('/');
        String first = name.substring(0, Math.max(0, slash));
        boolean named = first.contains(".") || first.contains(":");
        String registry = named ? canonical(first) : DOCKER_HUB;
        String path = named ? name.substring(slash + 1) : name;
        return Optional.of(new Repository(
                registry, registry.equals(DOCKER_HUB) && !path.contains("/") ? "library/" + path : path));
    }

    static String canonical(String registry) {
        return registry.equals("docker.io") || registry.equals("index.docker.io") ? DOCKER_HUB : registry;
    }
}
