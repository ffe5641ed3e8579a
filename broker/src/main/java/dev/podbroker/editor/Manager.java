package dev.podbroker.editor;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.Cause;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A tool that applies an app from elsewhere, and would undo an edit.
 *
 * @param field the label or annotation that gives it away
 * @param source where the app is to be edited
 */
public record Manager(String tool, String field, String source) {
    private static final String INSTANCE = "app.kubernetes.io/instance";

    /** Helm comes after Argo CD and Flux, which both install charts. */
    public static Optional<Manager> of(ObjectMeta metadata) {
        Marks labels = new Marks("metadata.labels.", requireNonNullElse(metadata.getLabels(), Map.of()));
        Marks notes = new Marks("metadata.annotations.", requireNonNullElse(metadata.getAnnotations(), Map.of()));
        return Stream.of(
                        notes.find("Argo CD", "argocd.argoproj.io/tracking-id", id -> application(id.split(":", 2)[0])),
                        labels.find("Argo CD", "argocd.argoproj.io/instance", Manager::application),
                        flux(labels, "kustomize", "the source of the Kustomization "),
                        flux(labels, "helm", "the chart or values of the HelmRelease "),
                        notes.find(
                                "Helm",
                                "meta.helm.sh/release-name",
                                name -> "the chart or values of the release "
                                        + notes.qualified("meta.helm.sh/release-namespace", name)),
                        labels.find("Helm", "app.kubernetes.io/managed-by", helm -> "its chart or values")
                                .filter(found ->
                                        "Helm".equalsIgnoreCase(labels.values().get("app.kubernetes.io/managed-by"))),
                        // Argo CD's tracking by label leaves no other mark.
                        labels.find(
                                "Argo CD",
                                INSTANCE,
                                name -> application(name) + ", or remove the label " + INSTANCE
                                        + " if Argo CD did not set it"))
                .flatMap(Optional::stream)
                .findFirst();
    }

    public Cause cause() {
        return new Cause(
                "ManagedElsewhere",
                tool + " manages this app, and would undo a change made here. Edit " + source + ".");
    }

    private static String application(String name) {
        return "the source of the Application " + name;
    }

    private static Optional<Manager> flux(Marks labels, String controller, String source) {
        String prefix = controller + ".toolkit.fluxcd.io/";
        return labels.find("Flux", prefix + "name", name -> source + labels.qualified(prefix + "namespace", name));
    }

    private record Marks(String path, Map<String, String> values) {
        Optional<Manager> find(String tool, String key, UnaryOperator<String> source) {
            return Optional.ofNullable(values.get(key))
                    .map(value -> new Manager(tool, path + key, source.apply(value)));
        }

        String qualified(String namespaceKey, String name) {
            return values.containsKey(namespaceKey) ? values.get(namespaceKey) + "/" + name : name;
        }
    }
}
