package dev.podbroker.selkies.bundle;

import static java.util.Objects.requireNonNullElse;

import com.google.re2j.Pattern;
import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Tier;
import dev.podbroker.crds.AppEnv;
import dev.podbroker.crds.AppSpec;
import dev.podbroker.crds.ConfigMapSource;
import dev.podbroker.crds.Deployment;
import dev.podbroker.crds.Image;
import dev.podbroker.crds.ShutdownHook;
import dev.podbroker.selkies.template.Pointer;
import dev.podbroker.selkies.template.Struct;
import dev.podbroker.store.Json;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An app's spec as templates see it: with its defaults, under Go's names. */
final class SpecValues {
    private static final int USUAL_REPLICAS = 2;
    private static final Pattern WHOLE_NUMBER = Pattern.compile("0|[1-9][0-9]{0,8}");

    private SpecValues() {}

    static Struct of(App app) {
        AppSpec spec = app.spec();
        boolean pooled = spec.type == AppSpec.Type.DEPLOYMENT;
        return Struct.named("AppConfigSpec")
                .with("Type", pooled ? "deployment" : "statefulset")
                .with("Name", app.name())
                .with("DisplayName", app.displayName())
                .with("Description", text(spec.description))
                .with("Metadata", requireNonNullElse(spec.metadata, Map.of()))
                .with("Icon", text(spec.icon))
                .with("LaunchURL", text(spec.launchURL).isEmpty() ? "/" + app.name() + "/" : spec.launchURL)
                .with("Disabled", app.disabled())
                .with("Version", text(spec.version))
                .with("ServiceName", text(spec.serviceName))
                .with("Deployment", deployment(app, pooled))
                .with("Bundle", source(spec.bundle))
                .with("UserBundles", each(spec.userBundles, SpecValues::source))
                .with("DefaultRepo", text(spec.defaultRepo))
                .with("DefaultTag", text(spec.defaultTag))
                .with("Images", images(spec))
                .with("NodeTiers", each(app.tiers(), SpecValues::tier))
                .with("DefaultTier", app.defaultTier().map(Tier::name).orElse(""))
                .with(
                        "UserParams",
                        each(
                                app.params(),
                                param -> param(
                                        param.name(),
                                        param.displayName(),
                                        param.bool() ? "bool" : "string",
                                        param.defaultValue(),
                                        param.regexp())))
                .with(
                        "AppParams",
                        each(
                                spec.appParams,
                                param -> param(param.name, param.displayName, param.type, param.defaultValue, null)))
                .with("AppEnv", each(spec.appEnv, SpecValues::variable))
                .with("ShutdownHooks", each(spec.shutdownHooks, SpecValues::hook))
                .with("DisableOptions", Boolean.TRUE.equals(spec.disableOptions))
                .with("EnableUserConfigAuth", Boolean.TRUE.equals(spec.enableUserConfigAuth))
                .with(
                        "UserWritableFields",
                        each(spec.userWritableFields, field -> Json.tree(field).asString()))
                .with("UserWritableParams", requireNonNullElse(spec.userWritableParams, List.of()))
                .with("AuthorizedUsers", requireNonNullElse(spec.authorizedUsers, List.of()))
                .with("Authorization", Pointer.to(spec.authorization == null ? null : source(spec.authorization)))
                .with("Editors", requireNonNullElse(spec.editors, List.of()))
                .build();
    }

    /** Null gives a tier whose every field is empty. */
    static Struct tier(@Nullable Tier tier) {
        return Struct.named("NodeTierSpec")
                .with("Name", tier == null ? "" : tier.name())
                .with("NodeLabel", tier == null ? "" : text(tier.nodeLabel()))
                .with(
                        "Resources",
                        Struct.named("NodeResource")
                                .with("Requests", amounts(tier == null ? Map.of() : tier.requests()))
                                .with("Limits", amounts(tier == null ? Map.of() : tier.limits()))
                                .build())
                .build();
    }

    private static Object amounts(Map<String, Quantity> amounts) {
        return Pointer.to(
                amounts.isEmpty()
                        ? null
                        : Struct.named("NodeResourceRequestSpec")
                                .with("CPU", "cpu,omitempty", cpu(amounts.get("cpu")))
                                .with("Memory", "memory,omitempty", Objects.toString(amounts.get("memory"), null))
                                .with(
                                        "EphemeralStorage",
                                        "ephemeral-storage,omitempty",
                                        Objects.toString(amounts.get("ephemeral-storage"), null))
                                .build());
    }

    private static @Nullable Object cpu(@Nullable Quantity amount) {
        if (amount == null) {
            return null;
        }
        return WHOLE_NUMBER.matches(amount.toString()) ? Double.valueOf(amount.toString()) : amount.toString();
    }

    private static Struct deployment(App app, boolean pooled) {
        Deployment given = requireNonNullElse(app.spec().deployment, new Deployment());
        Integer replicas = given.replicas == null && pooled ? Integer.valueOf(USUAL_REPLICAS) : given.replicas;
        return Struct.named("DeploymentTypeSpec")
                .with("Replicas", Pointer.to(replicas))
                .with("Selector", text(given.selector).isEmpty() && pooled ? "app=" + app.name() : text(given.selector))
                .build();
    }

    private static Struct source(@Nullable ConfigMapSource source) {
        return Struct.named("BundleSpec")
                .with(
                        "ConfigMapRef",
                        Struct.named("ConfigMapRef")
                                .with("Name", Bundles.nameOf(source))
                                .build())
                .build();
    }

    private static Map<String, Struct> images(AppSpec spec) {
        Map<String, Struct> images = new TreeMap<>();
        requireNonNullElse(spec.images, Map.<String, Image>of())
                .forEach((key, image) -> images.put(
                        key,
                        Struct.named("ImageSpec")
                                .with("Name", text(image.name))
                                .with("OldRepo", text(image.oldRepo))
                                .with("NewRepo", text(image.newRepo))
                                .with("NewTag", text(image.newTag))
                                .with("Digest", text(image.digest))
                                .build()));
        return images;
    }

    private static Struct param(
            @Nullable String name,
            @Nullable String displayName,
            @Nullable String type,
            @Nullable String value,
            @Nullable String regexp) {
        return Struct.named("AppConfigParam")
                .with("Name", text(name))
                .with("DisplayName", text(displayName))
                .with("Type", text(type))
                .with("Default", text(value))
                .with("Regexp", text(regexp))
                .build();
    }

    private static Struct variable(AppEnv variable) {
        return Struct.named("AppEnvSpec")
                .with("Name", text(variable.name))
                .with("Value", text(variable.value))
                .build();
    }

    private static Struct hook(ShutdownHook hook) {
        return Struct.named("ShutdownHookSpec")
                .with("Selector", text(hook.selector))
                .with("Container", text(hook.container))
                .with("Command", text(hook.command))
                .build();
    }

    private static <T> List<Object> each(@Nullable List<T> items, Function<T, Object> convert) {
        return Stream.ofNullable(items).flatMap(List::stream).map(convert).toList();
    }

    static String text(@Nullable String value) {
        return requireNonNullElse(value, "");
    }
}
