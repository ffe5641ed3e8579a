package dev.podbroker.selkies.kustomize;

/** What a patch is for: an object, by the name that it had before any prefix. */
public record Target(String apiVersion, String kind, String name) {

    @Override
    public String toString() {
        return apiVersion + " " + kind + " named " + name;
    }
}
