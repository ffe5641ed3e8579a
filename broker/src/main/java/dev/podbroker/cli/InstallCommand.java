package dev.podbroker.cli;

import dev.podbroker.install.Installer;
import dev.podbroker.kubernetes.Clients;
import dev.podbroker.settings.BrokerSettings;
import io.fabric8.kubernetes.client.KubernetesClient;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "install", description = "Applies or upgrades the CRDs, and creates the broker's namespace.")
final class InstallCommand implements Runnable {
    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec command;

    @Option(names = "--namespace", paramLabel = "NAME", description = "Default: ${DEFAULT-VALUE}.")
    String namespace = BrokerSettings.DEFAULT_NAMESPACE;

    @Override
    public void run() {
        try (KubernetesClient client = Clients.connect()) {
            new Installer(client).install(namespace, command.commandLine().getOut()::println);
        }
    }
}
