package dev.podbroker.selkies.bundle;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.crds.Image;
import dev.podbroker.selkies.kustomize.ImageChange;
import dev.podbroker.selkies.kustomize.Target;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * What goes into one of the four builds.
 *
 * @param patched the JSON patches that count, by role, with their targets
 * @param isSparse whether templates see only what all of a user's apps share
 */
record Build(
        List<BundleFile> files,
        List<ObjectNode> given,
        String prefix,
        Map<String, String> labels,
        Map<String, String> annotations,
        SortedMap<Role, Target> patched,
        List<ImageChange> images,
        boolean isSparse) {

    private static final String MANAGED_BY = "app.kubernetes.io/managed-by";
    private static final String NAME = "app.kubernetes.io/name";
    private static final String INSTANCE = "app.kubernetes.io/instance";
    private static final String BROKER = "pod-broker";

    /** A session's first build: the user's namespace, and what all their apps share in it. */
    static Build shared(TemplateContext context, Bundles bundles) {
        return new Build(
                bundles.user(),
                base(context),
                "",
                Map.of(MANAGED_BY, BROKER),
                byUser(context),
                basePatches(context),
                List.of(),
                true);
    }

    /** The build of what the stage is for: a session's second, or the only one. */
    static Build own(TemplateContext context, Bundles bundles) {
        return switch (context.stage()) {
            case SESSION -> session(context, bundles);
            case POOL -> pool(context, bundles);
            case RESERVATION -> instance(context, bundles.user(), List.of(), routePatches(context), List.of());
        };
    }

    static Target statefulSet(TemplateContext context) {
        return new Target("apps/v1", "StatefulSet", context.names().service());
    }

    List<BundleFile> files(Role role) {
        boolean counts = role == Role.RESOURCE || role == Role.MERGE_PATCH || patched.containsKey(role);
        return files.stream().filter(file -> counts && role.covers(file.key())).toList();
    }

    List<String> fileNames(Role role) {
        return files(role).stream().map(BundleFile::renderedName).toList();
    }

    /** The files that this build reads. */
    Stream<BundleFile> applied() {
        return Stream.of(Role.values()).flatMap(role -> files(role).stream());
    }

    private static Build session(TemplateContext context, Bundles bundles) {
        SortedMap<Role, Target> patched = routePatches(context);
        patched.put(Role.WORKLOAD_PATCH, statefulSet(context));
        List<ObjectNode> secrets = context.surroundings().pullSecrets().stream()
                .map(BaseObjects::pullSecret)
                .toList();
        return instance(context, bundles.main(), secrets, patched, images(context));
    }

    private static Build pool(TemplateContext context, Bundles bundles) {
        String app = context.names().app();
        SortedMap<Role, Target> patched = basePatches(context);
        patched.put(Role.SERVICE_PATCH, new Target("v1", "Service", app));
        patched.put(Role.WORKLOAD_PATCH, new Target("apps/v1", "Deployment", app));
        return new Build(
                bundles.main(),
                base(context),
                "",
                Map.of(NAME, app, MANAGED_BY, BROKER),
                Map.of("app.broker/app", app),
                patched,
                images(context),
                false);
    }

    private static Build instance(
            TemplateContext context,
            List<BundleFile> files,
            List<ObjectNode> given,
            SortedMap<Role, Target> patched,
            List<ImageChange> images) {
        String fullName = context.names().fullName();
        Map<String, String> labels = Map.of(NAME, context.names().app(), INSTANCE, fullName, MANAGED_BY, BROKER);
        return new Build(files, given, fullName + "-", labels, byUser(context), patched, images, false);
    }

    private static List<ObjectNode> base(TemplateContext context) {
        return BaseObjects.of(
                context.names().namespace(), context.surroundings().projectId());
    }

    private static Map<String, String> byUser(TemplateContext context) {
        return Map.of("app.broker/user", context.tenant().user());
    }

    private static SortedMap<Role, Target> basePatches(TemplateContext context) {
        String namespace = context.names().namespace();
        return new TreeMap<>(Map.of(
                Role.NAMESPACE_PATCH, new Target("v1", "Namespace", namespace),
                Role.ACCOUNT_PATCH, new Target("v1", "ServiceAccount", namespace)));
    }

    private static SortedMap<Role, Target> routePatches(TemplateContext context) {
        String name = context.names().service();
        return new TreeMap<>(Map.of(
                Role.SERVICE_PATCH, new Target("v1", "Service", name),
                Role.VIRTUAL_SERVICE_PATCH, new Target("networking.istio.io/v1beta1", "VirtualService", name)));
    }

    private static List<ImageChange> images(TemplateContext context) {
        return new TreeMap<>(requireNonNullElse(context.app().spec().images, Map.<String, Image>of()))
                .values().stream()
                        .map(image -> new ImageChange(
                                SpecValues.text(image.oldRepo),
                                SpecValues.text(image.newRepo),
                                SpecValues.text(image.newTag),
                                SpecValues.text(image.digest)))
                        .toList();
    }
}
