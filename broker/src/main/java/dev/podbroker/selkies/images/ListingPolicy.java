package dev.podbroker.selkies.images;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Choices;
import dev.podbroker.catalog.ImageRules;
import dev.podbroker.crds.AppSpec.WritableField;
import dev.podbroker.selkies.SelkiesSettings;
import dev.podbroker.settings.ImageSettings.ListTags;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Which repositories are listed for an app. Listing calls other people's servers, so it takes a reason.
 *
 * @param onCluster false in local mode, which ignores images
 */
public record ListingPolicy(ListTags mode, SelkiesSettings selkies, boolean onCluster) {
    static final String ANNOTATION = "app.broker/list-tags";
    /** Users name these, and each makes the status longer. */
    private static final int MOST_CHOSEN = 15;

    boolean lists(App app) {
        boolean leavesChoice = ImageRules.mayChange(app, WritableField.IMAGE_TAG)
                || ImageRules.mayChange(app, WritableField.IMAGE_REPO);
        boolean launchable =
                !app.disabled() && app.fault().isEmpty() && app.reportedFault().isEmpty();
        if (mode == ListTags.NONE || !selkies.findsImages() || !leavesChoice || !launchable) {
            return false;
        }
        boolean asSelkies = onCluster
                && (app.spec().bundle != null || selkies.repositoryPattern().isPresent());
        return app.stored().annotation(ANNOTATION).map("true"::equals).orElse(mode == ListTags.ALL || asSelkies);
    }

    /** The app's own, and then those that most sessions have chosen. */
    List<String> repositories(App app, Stream<Choices> sessions) {
        if (!lists(app)) {
            return List.of();
        }
        String own = ImageRules.ownRepository(app);
        Map<String, Long> counts = sessions.map(choices -> ImageRules.repository(app, choices))
                .collect(Collectors.groupingBy(name -> name, TreeMap::new, Collectors.counting()));
        Stream<String> chosen = counts.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .map(Map.Entry::getKey)
                .filter(name -> !name.equals(own)
                        && ImageRules.repositoryObjection(app, name).isEmpty())
                .limit(MOST_CHOSEN)
                .sorted();
        return Stream.concat(Stream.of(own), chosen)
                .filter(name -> Repository.of(name).isPresent())
                .toList();
    }
}
