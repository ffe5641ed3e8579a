package dev.podbroker.testing;

import dev.podbroker.store.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Apps with the bundles of src/test/resources/bundles, as JSON to apply. Each ConfigMap is named for its app. */
public final class SampleBundles {
    private SampleBundles() {}

    /** A statefulset app's ConfigMap, with further files. */
    public static String notesBundle(String app, Map<String, String> more) {
        return configMap(app, more, "notes", "site", "routes");
    }

    /** A pool's ConfigMap, with further files. */
    public static String kioskBundle(String app, Map<String, String> more) {
        return configMap(app, more, "kiosk", "site");
    }

    /** The ConfigMap of a pool's claims, with further files. */
    public static String kioskUserBundle(String app, Map<String, String> more) {
        return configMap(app + "-user", more, "kiosk-user", "routes");
    }

    /** With the lines of {@code more} added to its spec. */
    public static String notes(String app, String more) {
        return Json.text(Samples.yaml("""
                apiVersion: gcp.solutions/v1
                kind: BrokerAppConfig
                metadata: {name: %1$s}
                spec:
                  serviceName: desk
                  defaultRepo: localhost/busybox
                  defaultTag: "1"
                  bundle: {configMapRef: {name: %1$s}}
                """.formatted(app) + more.indent(2)));
    }

    /** With a pool of one, and the lines of {@code more} added to its spec. */
    public static String kiosk(String app, String more) {
        return notes(
                app,
                "type: deployment\ndeployment: {replicas: 1}\nuserBundles: [{configMapRef: {name: " + app + "-user}}]\n"
                        + more);
    }

    public static Map<String, String> filesIn(Path folder) {
        try (Stream<Path> files = Files.list(folder)) {
            Map<String, String> texts = new TreeMap<>();
            for (Path file : files.toList()) {
                texts.put(file.getFileName().toString(), Files.readString(file));
            }
            return texts;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static String configMap(String name, Map<String, String> more, String... folders) {
        Map<String, String> data = new TreeMap<>();
        for (String folder : folders) {
            data.putAll(filesIn(Prerequisites.checkout().resolve("broker/src/test/resources/bundles/" + folder)));
        }
        data.putAll(more);
        return Json.text(
                Map.of("apiVersion", "v1", "kind", "ConfigMap", "metadata", Map.of("name", name), "data", data));
    }

    /** What the chart's {@code selkies.enabled} adds for a broker in this namespace. */
    public static String rights(String namespace) {
        return ToolRun.chartTemplate("rbac-bundles.yaml", namespace, "selkies.enabled=true");
    }
}
