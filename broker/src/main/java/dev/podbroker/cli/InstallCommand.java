package dev.podbroker.cli;

import dev.podbroker.install.CertManagerOptions;
import dev.podbroker.install.Definitions;
import dev.podbroker.install.Installer;
import dev.podbroker.kubernetes.Clients;
import dev.podbroker.settings.BrokerSettings;
import dev.podbroker.settings.SettingsException;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "install", description = "Applies or upgrades the CRDs, and creates the broker's namespace.")
final class InstallCommand implements Runnable {
    private static final int DEFAULT_TIMEOUT_SECONDS = 300;

    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec command;

    @Option(names = "--namespace", paramLabel = "NAME", description = "Default: ${DEFAULT-VALUE}.")
    String namespace = BrokerSettings.DEFAULT_NAMESPACE;

    @Option(names = "--dry-run", description = "Checks everything and prints the plan, but changes nothing.")
    boolean dryRun;

    @Option(
            names = "--cert-manager",
            description =
                    "Also installs or upgrades cert-manager, unless it is someone else's, and proves that it works.")
    boolean certManager;

    @Option(
            names = "--cert-manager-manifest",
            paramLabel = "FILE",
            description = "A copy of the pinned version's manifest, in place of a download.")
    @Nullable
    Path manifest;

    @Option(
            names = "--cert-manager-registry",
            paramLabel = "PREFIX",
            description = "Where its images are, such as registry.example.com/jetstack.")
    @Nullable
    String registry;

    @Option(
            names = "--cert-manager-timeout",
            paramLabel = "SECONDS",
            description = "How long to wait for its pods, and again for a certificate. Default: ${DEFAULT-VALUE}.")
    int timeoutSeconds = DEFAULT_TIMEOUT_SECONDS;

    @Option(
            names = "--print-crds",
            paramLabel = "FOLDER",
            description = "Only writes the CRDs and the PriorityClass there as YAML, and needs no cluster.")
    @Nullable
    Path crdFolder;

    @Override
    public void run() {
        PrintWriter out = command.commandLine().getOut();
        if (crdFolder != null) {
            if (command.commandLine().getParseResult().matchedOptions().size() > 1) {
                throw new SettingsException("--print-crds takes no other option");
            }
            Definitions.writeTo(crdFolder).forEach(file -> out.println("Wrote " + file));
            return;
        }
        Installer.Request request = new Installer.Request(namespace, certManagerOptions(), dryRun);
        try (KubernetesClient client = Clients.connect()) {
            new Installer(client).install(request, out::println);
        }
    }

    private @Nullable CertManagerOptions certManagerOptions() {
        if (certManager) {
            return new CertManagerOptions(manifest, registry, Duration.ofSeconds(timeoutSeconds));
        }
        if (manifest != null || registry != null || timeoutSeconds != DEFAULT_TIMEOUT_SECONDS) {
            throw new SettingsException("the options that begin with --cert-manager- need --cert-manager too");
        }
        return null;
    }
}
