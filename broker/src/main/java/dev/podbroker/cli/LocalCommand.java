package dev.podbroker.cli;

import dev.podbroker.settings.BrokerSettings;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "local", description = "Runs apps as processes on this machine, and prints a sign-in link.")
final class LocalCommand extends ServerCommand {
    @Option(
            names = "--apps",
            paramLabel = "DIR",
            description = "The folder to watch for app files. Default: apps if there is one, else the built-in apps.")
    @Nullable
    String apps;

    @Option(
            names = "--data",
            paramLabel = "DIR",
            description = "Where sessions and homes are kept. Default: ~/.pod-broker.")
    @Nullable
    String data;

    @Override
    BrokerSettings.Mode mode() {
        return BrokerSettings.Mode.LOCAL;
    }
}
