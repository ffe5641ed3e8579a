package dev.podbroker.web;

import static org.awaitility.Awaitility.await;

import dev.podbroker.catalog.Catalog;
import dev.podbroker.testing.LocalBroker;
import dev.podbroker.testing.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.springframework.util.FileSystemUtils;

/** Apps that behave in known ways, as the {@code spec} of each. */
final class SampleApps {
    /** Runs and never listens, so it stays Starting. */
    static final String STUCK = """
            container: {command: [sleep, "600"]}
            """;

    static final String CRASHING = """
            container:
              command: [sh, -c, "echo 'reading settings'; echo '<b>no licence</b> found' >&2; exit 3"]
            """;

    static final String NOT_INSTALLED = """
            container: {command: [no-such-program]}
            """;

    static final String INVALID = STUCK + "defaultTier: none-such\n";

    static final String WITH_OPTIONS = """
            displayName: Studio
            description: Has every kind of option.
            metadata: {category: Science}
            defaultRepo: example.com/studio
            defaultTag: "1.0"
            container:
              port: 8080
              command: [sleep, "600"]
              headers: {Authorization: hidden-header}
            appEnv: [{name: LICENCE, value: hidden-env}]
            defaultTier: small
            nodeTiers:
              - {name: small, resources: {requests: {cpu: 500m, memory: 2Gi}}}
              - {name: large, costPerHour: 0.4, resources: {requests: {cpu: 8, memory: 32Gi}}}
              - {name: gpu, authorizedGroups: [hidden-group], costPerHour: 0.9, resources: {limits: {nvidia.com/gpu: 1}}}
            userParams:
              - {name: theme, displayName: Theme, type: string, default: dark, regexp: "dark|light"}
              - {name: scale, displayName: Scale, type: string, default: "1"}
              - {name: sound, displayName: Sound, type: bool, default: "false"}
            """;

    private SampleApps() {}

    static void addSketchpad(LocalBroker broker) throws IOException {
        copySketchpad(broker.apps());
        await().atMost(Duration.ofMinutes(1))
                .until(() -> broker.bean(Catalog.class).find("sketchpad").isPresent());
    }

    /** The folder appears whole, so that the app is never seen without its program. */
    static void copySketchpad(Path apps) throws IOException {
        Path copy = apps.resolveSibling("sketchpad");
        FileSystemUtils.copyRecursively(Prerequisites.checkout().resolve("apps/sketchpad"), copy);
        Files.move(copy, apps.resolve("sketchpad"));
    }
}
