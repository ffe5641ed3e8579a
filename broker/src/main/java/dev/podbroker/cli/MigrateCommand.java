package dev.podbroker.cli;

import dev.podbroker.kubernetes.Clients;
import dev.podbroker.selkies.migrate.Migration;
import dev.podbroker.settings.BrokerSettings;
import io.fabric8.kubernetes.client.KubernetesClient;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "migrate",
        description = "Brings over the users and sessions of Selkies. Deletes nothing, and is safe to repeat.")
final class MigrateCommand implements Runnable {
    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec command;

    @Option(names = "--dry-run", description = "Says what would be done and what will differ, and changes nothing.")
    boolean dryRun;

    @Option(names = "--namespace", paramLabel = "NAME", description = "The broker's. Default: ${DEFAULT-VALUE}.")
    String namespace = BrokerSettings.DEFAULT_NAMESPACE;

    @Override
    public void run() {
        try (KubernetesClient client = Clients.connect()) {
            new Migration(client, namespace, command.commandLine().getOut()::println).run(dryRun);
        }
    }
}
