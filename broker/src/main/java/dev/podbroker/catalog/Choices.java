package dev.podbroker.catalog;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.crds.SessionSpec;
import dev.podbroker.identity.Caller;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a user asks for. Null, or a param that is absent, means the app's default. */
public record Choices(
        @Nullable String nodeTier,
        @Nullable String imageRepo,
        @Nullable String imageTag,
        Map<String, String> params) {

    public static final Choices NONE = new Choices(null, null, null, Map.of());

    public Choices {
        nodeTier = blankToNull(nodeTier);
        imageRepo = blankToNull(imageRepo);
        imageTag = blankToNull(imageTag);
        params = Map.copyOf(params);
    }

    public static Choices of(SessionSpec spec) {
        return new Choices(spec.nodeTier, spec.imageRepo, spec.imageTag, requireNonNullElse(spec.params, Map.of()));
    }

    public void writeTo(SessionSpec spec) {
        spec.nodeTier = nodeTier;
        spec.imageRepo = imageRepo;
        spec.imageTag = imageTag;
        spec.params = params.isEmpty() ? null : params;
    }

    /** These choices, with the earlier ones where these are silent. */
    public Choices over(Choices earlier) {
        Map<String, String> merged = new HashMap<>(earlier.params);
        merged.putAll(params);
        return new Choices(
                nodeTier == null ? earlier.nodeTier : nodeTier,
                imageRepo == null ? earlier.imageRepo : imageRepo,
                imageTag == null ? earlier.imageTag : imageTag,
                merged);
    }

    /** Without the choices that the app no longer allows, so that an old one never blocks a launch. */
    public Choices stillAllowed(App app, Caller caller) {
        Set<String> refused = Options.objections(app, caller, this).stream()
                .map(Refusal::field)
                .collect(Collectors.toSet());
        Map<String, String> kept = new HashMap<>(params);
        kept.keySet().removeIf(name -> refused.contains("params." + name));
        Choices left = new Choices(
                refused.contains("nodeTier") ? null : nodeTier,
                refused.contains("imageRepo") ? null : imageRepo,
                refused.contains("imageTag") ? null : imageTag,
                kept);
        // Another repository need not have the default tag.
        return ImageRules.objections(app, left).isEmpty() ? left : new Choices(left.nodeTier, null, null, kept);
    }

    private static @Nullable String blankToNull(@Nullable String text) {
        return text == null || text.isBlank() ? null : text;
    }
}
