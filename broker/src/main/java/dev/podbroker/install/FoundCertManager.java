package dev.podbroker.install;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The cert-manager that a cluster has.
 *
 * @param strangers those of its telling parts that someone else installed, or has taken over
 * @param version the highest that any of those parts names
 */
record FoundCertManager(List<Item> parts, List<Item> strangers, Optional<Version> version) {
    /** Its chart and its manifest both give the controller this label. */
    private static final Map<String, String> CONTROLLER = Map.of("app.kubernetes.io/name", "cert-manager");

    static FoundCertManager in(Items items) {
        List<Item> parts = Stream.concat(
                        items.list(Kind.DEPLOYMENT, CONTROLLER).stream(),
                        CertManagerProbe.definitions().stream().flatMap(named -> items.find(named).stream()))
                .toList();
        return new FoundCertManager(
                parts,
                parts.stream().filter(part -> !isOurs(part)).toList(),
                // Whoever applies a later manifest over ours changes the label, and leaves our mark.
                parts.stream()
                        .map(Item::object)
                        .flatMap(part -> Stream.of(
                                Version.parse(Marks.annotation(part, Marks.VERSION)),
                                Version.parse(Marks.label(part, "app.kubernetes.io/version"))))
                        .flatMap(Optional::stream)
                        .max(Version::compareTo));
    }

    /** Helm keeps our label on an object that it adopts. */
    static boolean isOurs(Item live) {
        return Marks.annotation(live.object(), "meta.helm.sh/release-name") == null
                && Marks.OUR_CERT_MANAGER.entrySet().stream()
                        .allMatch(label -> label.getValue().equals(Marks.label(live.object(), label.getKey())));
    }

    boolean hasController() {
        return parts.stream().anyMatch(part -> part.kind().equals(Kind.DEPLOYMENT));
    }
}
