package dev.podbroker.preview;

import dev.podbroker.appfile.AppDocument;
import dev.podbroker.appfile.Finding;
import dev.podbroker.catalog.AccessRule;
import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Choices;
import dev.podbroker.catalog.Refusal;
import dev.podbroker.catalog.RefusedException;
import dev.podbroker.editor.Rehearsal;
import dev.podbroker.editor.Review;
import dev.podbroker.identity.User;
import dev.podbroker.kubernetes.ClusterFindings;
import dev.podbroker.kubernetes.ClusterRules;
import dev.podbroker.kubernetes.SessionObjects;
import dev.podbroker.selkies.SelkiesSettings;
import dev.podbroker.selkies.bundle.BundleException;
import dev.podbroker.selkies.bundle.Bundles;
import dev.podbroker.selkies.bundle.Tenant;
import dev.podbroker.session.Launch;
import dev.podbroker.settings.Routing;
import dev.podbroker.store.Json;
import dev.podbroker.store.Store;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Rehearses an editor's app against the ConfigMaps that a running broker has in memory. */
public record LiveRehearsal(Store store, SessionObjects objects, SelkiesSettings selkies, Routing routing)
        implements Rehearsal {
    private static final KubernetesSerialization YAML = new KubernetesSerialization();

    @Override
    public List<Finding> findings(AppDocument app) {
        List<Finding> findings = new ArrayList<>(ClusterFindings.of(app));
        if (findings.stream().noneMatch(Finding::isError)) {
            findings.addAll(BundleFindings.of(app, store::configMap, false, selkies));
        }
        findings.addAll(app.check(
                spec ->
                        store
                                .configMap(AccessRule.listName(spec))
                                .flatMap(listed -> AccessRule.of(spec, listed).fault())
                                .stream()
                                .toList(),
                Finding.Severity.ERROR));
        return findings;
    }

    @Override
    public List<Review.Rendered> objects(AppDocument document, User owner) {
        App app = new App(document.stored(), null);
        if (app.spec().bundle == null) {
            ClusterRules.check(app.spec()).stream().findFirst().ifPresent(problem -> {
                throw none("This app makes no objects on a cluster: " + problem.field() + " " + problem.message());
            });
        }
        try {
            return render(app, owner).distinct().map(LiveRehearsal::named).toList();
        } catch (BundleException e) {
            throw none("Its bundle cannot be rendered: " + e.getMessage());
        }
    }

    private Stream<String> render(App app, User owner) {
        Launch launch = SampleLaunch.of(app, owner, Choices.NONE, routing);
        return app.spec().bundle == null
                ? objects.all(launch).stream().map(YAML::asYaml)
                : new BundleRendering(app, Bundles.of(app.spec(), store::configMap))
                        .asOurs(Tenant.sample(owner, launch.choices()), selkies, objects);
    }

    private static Review.Rendered named(String yaml) {
        JsonNode object = Json.tree(YAML.unmarshal(yaml, Map.class));
        return new Review.Rendered(
                object.path("kind").asString(""), object.at("/metadata/name").asString(""), yaml);
    }

    private static RefusedException none(String why) {
        return new RefusedException(new Refusal(Refusal.Kind.INVALID, "NoObjects", why));
    }
}
