package dev.podbroker.selkies.bundle;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.crds.AppSpec;
import dev.podbroker.crds.ConfigMapSource;
import dev.podbroker.store.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files of an app's main bundle and user bundles. */
public final class Bundles {
    /** What Kubernetes allows a ConfigMap, and so a folder that stands in for one. */
    private static final int MOST_CHARACTERS = 1 << 20;

    private static final int MOST_USER_BUNDLES = 32;

    private final List<BundleFile> main;
    private final List<BundleFile> user;

    private Bundles(List<BundleFile> main, List<BundleFile> user) {
        this.main = main;
        this.user = user;
    }

    /**
     * Looks up the ConfigMaps that an app names.
     *
     * @throws BundleException if one is missing or too large
     */
    public static Bundles of(AppSpec spec, Function<String, Optional<Map<String, String>>> configMaps) {
        List<String> names = names(spec);
        if (names.isEmpty() || names.size() > MOST_USER_BUNDLES + 1) {
            throw BundleException.invalid("an app needs one bundle, and at most " + MOST_USER_BUNDLES + " userBundles");
        }
        return new Bundles(
                files(names.get(0), configMaps),
                names.stream()
                        .skip(1)
                        .flatMap(name -> files(name, configMaps).stream())
                        .toList());
    }

    /** The ConfigMaps' names, the main bundle's first. Empty for an app without a bundle. */
    public static List<String> names(AppSpec spec) {
        return spec.bundle == null
                ? List.of()
                : Stream.concat(
                                Stream.of(spec.bundle),
                                Stream.ofNullable(spec.userBundles).flatMap(List::stream))
                        .map(Bundles::nameOf)
                        .toList();
    }

    /** Changes when any file does. */
    public String digest() {
        return Json.digest(contents(main), contents(user));
    }

    List<BundleFile> main() {
        return main;
    }

    List<BundleFile> user() {
        return user;
    }

    static String nameOf(@Nullable ConfigMapSource source) {
        return source == null || source.configMapRef == null ? "" : requireNonNullElse(source.configMapRef.name, "");
    }

    private static List<BundleFile> files(String name, Function<String, Optional<Map<String, String>>> configMaps) {
        Map<String, String> data = configMaps.apply(name).orElseThrow(() -> BundleException.missing(name));
        if (data.values().stream().mapToLong(String::length).sum() > MOST_CHARACTERS) {
            throw BundleException.invalid(name + ": holds more than the 1 MiB that a ConfigMap can");
        }
        return new TreeMap<>(data)
                .entrySet().stream()
                        .map(file -> new BundleFile(name, file.getKey(), file.getValue()))
                        .toList();
    }

    private static List<List<String>> contents(List<BundleFile> files) {
        return files.stream().map(file -> List.of(file.key(), file.text())).toList();
    }
}
