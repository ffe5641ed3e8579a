package dev.podbroker.cli;

import dev.podbroker.settings.BrokerSettings;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "serve", description = "Runs against Kubernetes: in a pod, or by KUBECONFIG.")
final class ServeCommand extends ServerCommand {
    @Option(names = "--roles", paramLabel = "gateway,controller", split = ",", description = "Default: both.")
    List<BrokerSettings.Role> roles = new ArrayList<>();

    @Option(
            names = "--namespace",
            paramLabel = "NAME",
            description = "The broker's namespace. Default: the pod's own, else pod-broker-system.")
    @Nullable
    String namespace;

    @Option(names = "--bind", paramLabel = "ADDRESS", description = "Default: every address in a pod, else loopback.")
    @Nullable
    String bind;

    @Override
    BrokerSettings.Mode mode() {
        return BrokerSettings.Mode.KUBERNETES;
    }
}
