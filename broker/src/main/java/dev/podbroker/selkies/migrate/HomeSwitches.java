package dev.podbroker.selkies.migrate;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Choices;
import dev.podbroker.selkies.bundle.BundleException;
import dev.podbroker.selkies.bundle.Bundles;
import dev.podbroker.selkies.bundle.Renderer;
import dev.podbroker.selkies.bundle.Surroundings;
import dev.podbroker.selkies.bundle.TemplateContext;
import dev.podbroker.selkies.bundle.Tenant;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Finds out under which choices a session mounts a home. Selkies' schema dropped every saved param, the switch for a
 * home included, so the claim may be the only trace of it.
 */
final class HomeSwitches {
    private record Key(String app, Choices choices) {}

    private final Inventory inventory;
    private final Surroundings surroundings;
    private final Map<Key, Set<String>> known = new HashMap<>();

    HomeSwitches(Inventory inventory, Surroundings surroundings) {
        this.inventory = inventory;
        this.surroundings = surroundings;
    }

    boolean mounts(Legacy legacy, Choices choices, String home) {
        String suffix = Legacy.homeSuffix(legacy.app(), legacy.spelling().id());
        return known.computeIfAbsent(new Key(legacy.app().name(), choices), key -> templates(legacy.app(), choices))
                .contains(home.substring(0, home.length() - suffix.length()));
    }

    /** The one switch that would mount the home, among those for which no choice was saved. */
    Optional<Choices> toMount(Legacy legacy, Choices choices, String home) {
        List<Choices> found = legacy.app().params().stream()
                .filter(param -> param.bool()
                        && legacy.app().mayChange(param)
                        && !choices.params().containsKey(param.name()))
                .map(param -> new Choices(
                        null,
                        null,
                        null,
                        Map.of(
                                param.name(),
                                Boolean.toString(!param.defaultValue().equals("true")))))
                .filter(flipped -> mounts(legacy, flipped.over(choices), home))
                .toList();
        return found.size() == 1 ? Optional.of(found.get(0)) : Optional.empty();
    }

    private Set<String> templates(App app, Choices choices) {
        try {
            TemplateContext context = TemplateContext.session(app, surroundings, Tenant.sample(choices), Instant.EPOCH);
            return Renderer.render(context, Bundles.of(app.spec(), inventory::configMap)).own().stream()
                    .flatMap(object -> object.at("/spec/volumeClaimTemplates").valueStream())
                    .map(template -> template.at("/metadata/name").asString(""))
                    .collect(Collectors.toSet());
        } catch (BundleException e) {
            return Set.of(); // The app's own faults are listed with the app.
        }
    }
}
