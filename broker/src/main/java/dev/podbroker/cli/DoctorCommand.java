package dev.podbroker.cli;

import dev.podbroker.catalog.AppRules;
import dev.podbroker.cli.client.CaFile;
import dev.podbroker.doctor.Diagnosis;
import dev.podbroker.doctor.Doctor;
import dev.podbroker.doctor.Outside;
import dev.podbroker.kubernetes.Clients;
import dev.podbroker.settings.BrokerSettings;
import dev.podbroker.settings.SettingsException;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;
import picocli.CommandLine.Unmatched;

@Command(
        name = "doctor",
        description = "Checks an installation, and says how to mend what is wrong. It changes nothing.",
        footer = "%nAny --broker.NAME=VALUE outranks the installation's settings.%n"
                + "Exit codes: 0 nothing failed, 1 something did, 2 bad usage.")
final class DoctorCommand implements Callable<Integer> {
    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec command;

    @Option(names = "--namespace", paramLabel = "NAME", description = "Default: ${DEFAULT-VALUE}.")
    String namespace = BrokerSettings.DEFAULT_NAMESPACE;

    @Option(
            names = "--skip",
            paramLabel = "CHECK",
            split = ",",
            description = "Any of crds, rights, tiers, storage, dns, certificates and sign-in.")
    List<String> skipped = new ArrayList<>();

    @Option(names = "--strict", description = "Takes a warning for a failure.")
    boolean strict;

    @Option(names = "--url", paramLabel = "URL", description = "The public address.")
    @Nullable
    String url;

    @Option(names = "--session-domain", paramLabel = "DOMAIN", description = "The domain of sessions' hosts.")
    @Nullable
    String sessionDomain;

    @Option(names = "--auth", paramLabel = "oidc|iap|header|token", description = "How users sign in.")
    @Nullable
    String auth;

    @Option(names = "--ca-file", paramLabel = "PEM", description = "The authorities to trust, in place of Java's.")
    @Nullable
    Path caFile;

    @Option(names = "--gateway-account", paramLabel = "NAME", description = "Default: ${DEFAULT-VALUE}.")
    String gatewayAccount = "pod-broker-gateway";

    @Option(names = "--controller-account", paramLabel = "NAME", description = "Default: ${DEFAULT-VALUE}.")
    String controllerAccount = "pod-broker-controller";

    @Unmatched
    List<String> properties = new ArrayList<>();

    @Override
    public Integer call() {
        if (!AppRules.isObjectName(namespace)) {
            throw new SettingsException("--namespace must be a DNS label, not " + namespace);
        }
        Doctor.Request request =
                new Doctor.Request(namespace, overrides(), Set.copyOf(skipped), gatewayAccount, controllerAccount);
        Outside outside = new Outside(Outside.Resolver.SYSTEM, caFile == null ? List.of() : CaFile.read(caFile));
        List<Diagnosis.Level> levels = new ArrayList<>();
        try (KubernetesClient client = Clients.connect()) {
            new Doctor(client, outside, Clock.systemUTC()).examine(request, (check, diagnosis) -> {
                levels.add(diagnosis.level());
                print(check, diagnosis);
            });
        }
        int failures = Collections.frequency(levels, Diagnosis.Level.FAILURE);
        int warnings = Collections.frequency(levels, Diagnosis.Level.WARNING);
        command.commandLine().getOut().printf(Locale.ROOT, "%nFailures: %d. Warnings: %d.%n", failures, warnings);
        return failures > 0 || (strict && warnings > 0) ? 1 : 0;
    }

    private void print(String check, Diagnosis diagnosis) {
        String level = switch (diagnosis.level()) {
            case OK -> "ok";
            case SKIPPED -> "skip";
            case WARNING -> "WARN";
            case FAILURE -> "FAIL";
        };
        PrintWriter out = command.commandLine().getOut();
        out.printf("%-4s  %-12s  %s%n", level, check, oneLine(diagnosis.finding()));
        if (!diagnosis.remedy().isEmpty()) {
            out.printf("%20s-> %s%n", "", oneLine(diagnosis.remedy()));
        }
    }

    /** A finding may quote what a server or an app's author wrote. */
    private static String oneLine(String text) {
        return text.replaceAll("[\\s\\p{Cc}]+", " ");
    }

    private Map<String, String> overrides() {
        Map<String, String> overrides = new HashMap<>();
        for (String property : properties) {
            if (!property.matches("(?s)--broker\\.[^=]+=.*")) {
                throw new ParameterException(command.commandLine(), "Unknown option: '" + property + "'");
            }
            int equals = property.indexOf('=');
            overrides.put(property.substring(2, equals), property.substring(equals + 1));
        }
        Optional.ofNullable(url).ifPresent(value -> overrides.put("broker.url", value));
        Optional.ofNullable(sessionDomain).ifPresent(value -> overrides.put("broker.session-domain", value));
        Optional.ofNullable(auth).ifPresent(value -> overrides.put("broker.auth", value));
        return overrides;
    }
}
