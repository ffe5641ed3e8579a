package dev.podbroker.catalog;

import dev.podbroker.catalog.Refusal.Kind;
import dev.podbroker.crds.AppSpec.WritableField;
import dev.podbroker.identity.Caller;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A user's choices laid over the app's defaults.
 *
 * @param tier null for an app without tiers
 * @param imageRepo null for the app's own
 * @param params a value for each of the app's params, in the app's order
 */
public record Options(
        @Nullable Tier tier,
        @Nullable String imageRepo,
        @Nullable String imageTag,
        Map<String, String> params) {

    /** Options with the app's own repository. */
    public Options(@Nullable Tier tier, @Nullable String imageTag, Map<String, String> params) {
        this(tier, null, imageTag, params);
    }

    /** Meaningful only for choices without {@link #objections}. */
    public static Options of(App app, Caller caller, Choices choices) {
        Map<String, String> params = new LinkedHashMap<>();
        for (Param param : app.params()) {
            params.put(param.name(), choices.params().getOrDefault(param.name(), param.defaultValue()));
        }
        return new Options(
                app.tier(choices.nodeTier()).or(() -> usualTier(app, caller)).orElse(null),
                Objects.equals(choices.imageRepo(), app.spec().defaultRepo) ? null : choices.imageRepo(),
                choices.imageTag() == null ? app.spec().defaultTag : choices.imageTag(),
                params);
    }

    /** What a launch gets that chooses nothing, and so what a warm pool runs. */
    public static Options defaults(App app) {
        Map<String, String> params = new LinkedHashMap<>();
        app.params().forEach(param -> params.put(param.name(), param.defaultValue()));
        return new Options(app.defaultTier().orElse(null), app.spec().defaultTag, params);
    }

    /** The default tier or, for a user who may not have that one but may choose, the first that they may have. */
    public static Optional<Tier> usualTier(App app, Caller caller) {
        return app.defaultTier()
                .filter(tier -> tier.admits(caller) || !app.mayChange(WritableField.NODE_TIER))
                .or(() ->
                        app.tiers().stream().filter(tier -> tier.admits(caller)).findFirst())
                .or(app::defaultTier);
    }

    /** Everything that speaks against the choices. Asking for a default is no change, and always allowed. */
    public static List<Refusal> objections(App app, Caller caller, Choices choices) {
        List<Refusal> objections = new ArrayList<>();
        tierObjection(app, caller, choices.nodeTier()).ifPresent(objections::add);
        objections.addAll(ImageRules.objections(app, choices));
        new TreeMap<>(choices.params())
                .forEach((name, value) -> paramObjection(app, name, value).ifPresent(objections::add));
        return objections;
    }

    /** The image to run, given the app's own repository. */
    public String image(String own) {
        String repository = imageRepo == null ? own : imageRepo;
        return imageTag == null ? repository : repository + (imageTag.startsWith("sha256:") ? "@" : ":") + imageTag;
    }

    /** Whether a repository is written with a tag or digest of its own. */
    public static boolean namesVersion(String repository) {
        return repository.indexOf(':', repository.lastIndexOf('/') + 1) >= 0;
    }

    private static Optional<Refusal> tierObjection(App app, Caller caller, @Nullable String chosen) {
        Optional<Tier> tier = chosen == null ? usualTier(app, caller) : app.tier(chosen);
        if (chosen != null && tier.isEmpty()) {
            List<String> offered = app.tiers().stream()
                    .filter(each -> each.admits(caller))
                    .map(Tier::name)
                    .toList();
            return Optional.of(
                    invalid("nodeTier", "There is no tier named " + chosen + ". On offer: " + offered + "."));
        }
        if (chosen != null && !tier.equals(app.defaultTier()) && !app.mayChange(WritableField.NODE_TIER)) {
            return Optional.of(locked("nodeTier", "the tier"));
        }
        return tier.filter(each -> !each.admits(caller))
                .map(each -> new Refusal(
                        Kind.FORBIDDEN,
                        new Cause("TierNotAllowed", "You are in no group that may use the tier " + each.name() + "."),
                        "nodeTier"));
    }

    private static Optional<Refusal> paramObjection(App app, String name, String value) {
        String field = "params." + name;
        Param param = app.params().stream()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElse(null);
        if (param == null) {
            return Optional.of(invalid(field, "There is no option named " + name + "."));
        }
        if (value.equals(param.defaultValue())) {
            return Optional.empty();
        }
        return app.mayChange(param)
                ? param.objection(value).map(why -> invalid(field, param.displayName() + " " + why + "."))
                : Optional.of(locked(field, "the option " + name));
    }

    static Refusal locked(String field, String what) {
        return new Refusal(
                Kind.FORBIDDEN,
                new Cause("OptionNotWritable", "This app does not let users change " + what + "."),
                field);
    }

    static Refusal invalid(String field, String message) {
        return new Refusal(Kind.INVALID, new Cause("InvalidOption", message), field);
    }
}
