package dev.podbroker.cli;

import dev.podbroker.install.Backup;
import dev.podbroker.kubernetes.Clients;
import dev.podbroker.local.DurableFiles;
import dev.podbroker.settings.BrokerSettings;
import dev.podbroker.settings.SettingsException;
import dev.podbroker.store.Json;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import tools.jackson.databind.node.ObjectNode;

@Command(
        name = "backup",
        description = "Saves apps, users, sessions' choices, keys and what apps name, but not the files in homes."
                + " Restore by `podbroker install`, then `kubectl apply --server-side -f FILE`.")
final class BackupCommand implements Runnable {
    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec command;

    @Option(names = "--namespace", paramLabel = "NAME", description = "Default: ${DEFAULT-VALUE}.")
    String namespace = BrokerSettings.DEFAULT_NAMESPACE;

    @Parameters(paramLabel = "FILE", description = "JSON. It holds secrets, so only its owner may read it.")
    @SuppressWarnings("NullAway.Init")
    Path file;

    @Override
    public void run() {
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw new SettingsException(file + " is not a regular file");
        }
        List<ObjectNode> objects;
        try (KubernetesClient client = Clients.connect()) {
            objects = new Backup(client).read(namespace);
        }
        ObjectNode list = Json.object().put("apiVersion", "v1").put("kind", "List");
        list.putArray("items").addAll(objects);
        try {
            DurableFiles.write(file, list.toPrettyString() + "\n");
        } catch (IOException e) {
            throw new SettingsException(file + " cannot be written: " + e);
        }
        Map<String, Long> counts = objects.stream()
                .collect(Collectors.groupingBy(
                        object -> object.path("kind").asString(), TreeMap::new, Collectors.counting()));
        command.commandLine().getOut().println("Saved to " + file + ":");
        counts.forEach((kind, count) -> command.commandLine().getOut().println("  " + count + " " + kind));
    }
}
