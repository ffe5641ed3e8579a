package dev.podbroker.web;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Choices;
import dev.podbroker.catalog.ImageRules;
import java.util.List;
import java.util.stream.Stream;

/**
 * The tags that the options dialog offers.
 *
 * @param closed whether they are all that there are, so that none can be typed
 */
record ImageMenu(List<String> tags, String chosen, boolean closed) {
    static ImageMenu of(App app, Choices earlier) {
        String usual = ImageRules.tagOf(app, Choices.NONE);
        String chosen = ImageRules.tagOf(app, earlier);
        List<String> listed = ImageRules.tags(app, earlier);
        if (!ImageRules.knowsAllTags(app, earlier)) {
            return new ImageMenu(listed, chosen, false);
        }
        // A digest is never listed, and the app's own image stays on offer though its registry has dropped it.
        boolean own = ImageRules.repository(app, earlier).equals(ImageRules.ownRepository(app));
        Stream<String> unlisted =
                (own ? Stream.of(chosen, usual) : Stream.of(chosen)).filter(tag -> !listed.contains(tag));
        return new ImageMenu(Stream.concat(unlisted.distinct(), listed.stream()).toList(), chosen, true);
    }
}
