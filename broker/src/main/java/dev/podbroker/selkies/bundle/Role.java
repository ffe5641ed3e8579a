package dev.podbroker.selkies.bundle;

/** What a bundle's file is for, which the start of its name says. */
enum Role {
    RESOURCE("resource-"),
    MERGE_PATCH("patch-"),
    NAMESPACE_PATCH("jsonpatch-ns-"),
    ACCOUNT_PATCH("jsonpatch-sa-"),
    SERVICE_PATCH("jsonpatch-service-"),
    VIRTUAL_SERVICE_PATCH("jsonpatch-virtualservice-"),
    WORKLOAD_PATCH("jsonpatch-deploy-");

    private final String prefix;

    Role(String prefix) {
        this.prefix = prefix;
    }

    boolean covers(String key) {
        return key.startsWith(prefix) && (key.endsWith(".yaml") || key.endsWith(BundleFile.TEMPLATE_SUFFIX));
    }
}
