package dev.podbroker.preview;

import dev.podbroker.appfile.AppDocument;
import dev.podbroker.appfile.Finding;
import dev.podbroker.appfile.Finding.Severity;
import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Problem;
import dev.podbroker.selkies.SelkiesSettings;
import dev.podbroker.selkies.bundle.BundleCheck;
import dev.podbroker.selkies.bundle.Bundles;
import dev.podbroker.selkies.bundle.Surroundings;
import dev.podbroker.selkies.cluster.BundleChecks;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** What {@code validate} says of an app's bundles. */
public final class BundleFindings {

    private BundleFindings() {}

    /**
     * Renders the bundles, if they are at hand.
     *
     * @param required whether a ConfigMap that is not at hand is an error
     */
    public static List<Finding> of(
            AppDocument document,
            Function<String, Optional<Map<String, String>>> configMaps,
            boolean required,
            SelkiesSettings settings) {
        App app = new App(document.stored(), null);
        if (app.spec().bundle == null || document.findings().stream().anyMatch(Finding::isError)) {
            return List.of();
        }
        List<Finding> ofFields = document.check(spec -> BundleChecks.problems(app), Severity.ERROR);
        if (!ofFields.isEmpty()) {
            return ofFields;
        }
        List<String> absent = Bundles.names(app.spec()).stream()
                .filter(name -> configMaps.apply(name).isEmpty())
                .toList();
        if (!absent.isEmpty() && !required) {
            String remark =
                    "is not checked without " + String.join(" and ", absent) + "; name its file too, or give --bundles";
            return List.of(document.locate(new Problem("spec.bundle", remark), Severity.WARNING));
        }
        List<Problem> errors = BundleCheck.problems(app, configMaps, Surroundings.offline(settings));
        List<Problem> problems =
                errors.isEmpty() ? BundleCheck.warnings(app, Bundles.of(app.spec(), configMaps), settings) : errors;
        return problems.stream()
                .map(problem -> document.locate(problem, errors.isEmpty() ? Severity.WARNING : Severity.ERROR))
                .toList();
    }
}
