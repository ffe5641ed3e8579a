package dev.podbroker.selkies.bundle;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Choices;
import dev.podbroker.catalog.Param;
import dev.podbroker.catalog.Tier;
import dev.podbroker.crds.AppParam;
import dev.podbroker.store.Digests;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Everything that one render depends on, apart from the bundles.
 *
 * @param timestamp Unix seconds
 */
public record TemplateContext(
        Stage stage,
        App app,
        Naming names,
        Surroundings surroundings,
        Tenant tenant,
        Configuration configuration,
        String timestamp) {

    /** What things are called, with the pull secrets by their unprefixed names. */
    public record Naming(String app, String service, String namespace, String fullName, List<String> pullSecrets) {}

    /** The user's choices over the app's defaults. The tier is empty for an app that has none. */
    public record Configuration(
            String imageRepo,
            String imageTag,
            String tier,
            Map<String, String> userParams,
            Map<String, String> appParams) {}

    public static TemplateContext session(App app, Surroundings surroundings, Tenant tenant, Instant now) {
        return of(Stage.SESSION, app, surroundings, tenant, now);
    }

    public static TemplateContext pool(App app, Surroundings surroundings, Instant now) {
        String id = Digests.sha1(app.name()).substring(0, 10);
        return of(
                Stage.POOL,
                app,
                surroundings,
                new Tenant(app.name(), app.name(), id, "", "", false, Choices.NONE, List.of()),
                now);
    }

    /** The pod is already running, so the tenant's choices play no part. */
    public static TemplateContext reservation(App app, Surroundings surroundings, Tenant tenant, Instant now) {
        return of(Stage.RESERVATION, app, surroundings, tenant, now);
    }

    private static TemplateContext of(Stage stage, App app, Surroundings surroundings, Tenant tenant, Instant now) {
        boolean session = stage == Stage.SESSION;
        Naming names = new Naming(
                app.name(),
                requireNonNullElse(app.spec().serviceName, ""),
                session ? "user-" + tenant.id() : app.name(),
                app.name() + "-" + tenant.id(),
                session
                        ? surroundings.pullSecrets().stream()
                                .map(secret -> secret.getMetadata().getName())
                                .sorted()
                                .toList()
                        : List.of());
        Choices choices = session ? tenant.choices() : Choices.NONE;
        Configuration configuration = new Configuration(
                requireNonNullElse(choices.imageRepo(), requireNonNullElse(app.spec().defaultRepo, "")),
                requireNonNullElse(choices.imageTag(), requireNonNullElse(app.spec().defaultTag, "")),
                requireNonNullElse(
                        choices.nodeTier(), app.defaultTier().map(Tier::name).orElse("")),
                session ? userParams(app, choices) : Map.of(),
                appParams(app, tenant));
        return new TemplateContext(
                stage, app, names, surroundings, tenant, configuration, Long.toString(now.getEpochSecond()));
    }

    private static Map<String, String> userParams(App app, Choices choices) {
        Map<String, String> params = new TreeMap<>();
        for (Param param : app.params()) {
            String chosen = choices.params().getOrDefault(param.name(), "");
            params.put(param.name(), chosen.isEmpty() ? param.defaultValue() : chosen);
        }
        return params;
    }

    private static Map<String, String> appParams(App app, Tenant tenant) {
        Map<String, String> params = new TreeMap<>();
        for (AppParam param : requireNonNullElse(app.spec().appParams, List.<AppParam>of())) {
            params.put(requireNonNullElse(param.name, ""), requireNonNullElse(param.defaultValue, ""));
        }
        if (!tenant.sessionKey().isEmpty()) {
            params.put("sessionKey", tenant.sessionKey());
        }
        return params;
    }
}
