package dev.podbroker.web;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Cause;
import dev.podbroker.catalog.Choices;
import dev.podbroker.catalog.ImageRules;
import dev.podbroker.catalog.Options;
import dev.podbroker.catalog.Tier;
import dev.podbroker.crds.AppSpec.WritableField;
import dev.podbroker.identity.Caller;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * An app as one caller may know it. Fields are picked one by one, so that nothing added to the resource leaks.
 *
 * @param nodeTiers the tiers that the caller may use
 * @param tags those that the registry lists for the app's repository, if it has been asked
 * @param reason why the app is not ready, such as a program that is not installed
 */
record Offer(
        String name,
        String displayName,
        @Nullable String description,
        @Nullable String icon,
        Map<String, String> metadata,
        List<Size> nodeTiers,
        @Nullable String defaultTier,
        @Nullable String defaultTag,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> tags,
        List<Setting> params,
        Writable writable,
        boolean ready,
        @Nullable String reason,
        @Nullable String message) {

    record Size(String name, Resources resources, @Nullable Double costPerHour) {
        static Size of(Tier tier) {
            return new Size(
                    tier.name(), new Resources(spelt(tier.requests()), spelt(tier.limits())), tier.costPerHour());
        }
    }

    record Resources(Map<String, String> requests, Map<String, String> limits) {}

    record Setting(
            String name,
            String displayName,
            String type,
            @JsonProperty("default") String defaultValue,
            @Nullable String regexp,
            boolean writable) {}

    record Writable(boolean nodeTier, boolean imageTag) {}

    static Offer of(App app, Caller caller) {
        Optional<Tier> usual = Options.usualTier(app, caller).filter(tier -> tier.admits(caller));
        boolean choosesTier = app.mayChange(WritableField.NODE_TIER);
        List<Size> sizes = (choosesTier ? app.tiers().stream().filter(tier -> tier.admits(caller)) : usual.stream())
                .map(Size::of)
                .toList();
        List<Setting> settings = app.params().stream()
                .map(param -> new Setting(
                        param.name(),
                        param.displayName(),
                        param.bool() ? "bool" : "string",
                        param.defaultValue(),
                        param.regexp(),
                        app.mayChange(param)))
                .toList();
        String repository = requireNonNullElse(app.spec().defaultRepo, "");
        boolean choosesTag =
                app.mayChange(WritableField.IMAGE_TAG) && !repository.isBlank() && !Options.namesVersion(repository);
        Optional<Cause> fault = app.reportedFault();
        return new Offer(
                app.name(),
                app.displayName(),
                app.spec().description,
                app.icon().orElse(null),
                requireNonNullElse(app.spec().metadata, Map.of()),
                sizes,
                usual.map(Tier::name).orElse(null),
                app.spec().defaultTag,
                choosesTag ? ImageRules.tags(app, Choices.NONE) : List.of(),
                settings,
                new Writable(choosesTier && !sizes.isEmpty(), choosesTag),
                fault.isEmpty(),
                fault.map(Cause::reason).orElse(null),
                fault.map(Cause::message).orElse(null));
    }

    boolean leavesChoice() {
        return nodeTiers.size() > 1 || writable.imageTag() || params.stream().anyMatch(Setting::writable);
    }

    private static Map<String, String> spelt(Map<String, Quantity> amounts) {
        Map<String, String> texts = new TreeMap<>();
        amounts.forEach((resource, amount) -> texts.put(resource, amount.toString()));
        return texts;
    }
}
