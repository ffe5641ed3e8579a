package dev.podbroker.preview;

import dev.podbroker.catalog.App;
import dev.podbroker.kubernetes.SessionObjects;
import dev.podbroker.selkies.SelkiesSettings;
import dev.podbroker.selkies.bundle.BundleCheck;
import dev.podbroker.selkies.bundle.Bundles;
import dev.podbroker.selkies.bundle.ContextFile;
import dev.podbroker.selkies.bundle.Renderer;
import dev.podbroker.selkies.bundle.Surroundings;
import dev.podbroker.selkies.bundle.TemplateContext;
import dev.podbroker.selkies.bundle.Tenant;
import dev.podbroker.selkies.cluster.Fitting;
import dev.podbroker.selkies.kustomize.YamlWriter;
import dev.podbroker.settings.SettingsException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.stream.Stream;

/** What {@code render} prints for an app with a bundle. */
public record BundleRendering(App app, Bundles bundles) {

    /** What Selkies would apply in a recorded context, Istio's objects included. */
    public Stream<String> asSelkies(Path contextFile) {
        TemplateContext context;
        try {
            context = ContextFile.read(Files.readString(contextFile), app);
        } catch (NoSuchFileException e) {
            throw new SettingsException("--context: " + contextFile + " does not exist");
        } catch (IOException | IllegalArgumentException e) {
            throw new SettingsException("--context: " + contextFile + " cannot be read: " + e.getMessage());
        }
        return Renderer.render(context, bundles).all().stream().map(YamlWriter::document);
    }

    /** What this broker would apply: a session, or a pool and then one claim on it. */
    public Stream<String> asOurs(Tenant tenant, SelkiesSettings settings, SessionObjects broker) {
        return BundleCheck.stages(app, Surroundings.offline(settings), tenant).stream()
                .flatMap(stage -> Fitting.of(Renderer.render(stage, bundles).all(), broker).stream())
                .map(YamlWriter::document);
    }
}
