package dev.podbroker.selkies.cluster;

import org.jspecify.annotations.Nullable;

/**
 * Where the API server keeps an object. Records hold these, so fields may be added but not renamed.
 *
 * @param namespace null for a cluster-wide kind
 */
record Ref(
        String apiVersion,
        String kind,
        String plural,
        @Nullable String namespace,
        String name) {

    String group() {
        return apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/')));
    }

    String collectionPath() {
        return (group().isEmpty() ? "/api/" : "/apis/") + apiVersion
                + (namespace == null ? "" : "/namespaces/" + namespace) + "/" + plural;
    }

    String path() {
        return collectionPath() + "/" + name;
    }

    Ref named(String other) {
        return new Ref(apiVersion, kind, plural, namespace, other);
    }

    @Override
    public String toString() {
        return kind + " " + name;
    }
}
