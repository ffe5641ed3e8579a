package dev.podbroker.doctor;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.kubernetes.ApiErrors;
import dev.podbroker.settings.InstalledSettings;
import dev.podbroker.settings.SettingsException;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs the checks. One that cannot be finished spoils no other. */
public final class Doctor {
    public static final List<String> CHECKS =
            List.of("crds", "rights", "tiers", "storage", "dns", "certificates", "sign-in");

    private static final String SETTINGS = "pod-broker-settings";
    private static final String SETTINGS_KEY = "application.yaml";

    private final KubernetesClient client;
    private final Outside outside;
    private final Clock clock;

    /**
     * What to examine.
     *
     * @param overrides properties that outrank those of the installation
     */
    public record Request(
            String namespace,
            Map<String, String> overrides,
            Set<String> skipped,
            String gatewayAccount,
            String controllerAccount) {
        public Request {
            for (String name : skipped) {
                if (!CHECKS.contains(name)) {
                    throw new SettingsException(
                            "there is no check named '" + name + "'; they are " + String.join(", ", CHECKS));
                }
            }
            InstalledSettings.read("", overrides);
        }
    }

    public Doctor(KubernetesClient client, Outside outside, Clock clock) {
        this.client = client;
        this.outside = outside;
        this.clock = clock;
    }

    /** Reports each diagnosis as it is made, under the name of its check. */
    public void examine(Request request, BiConsumer<String, Diagnosis> report) {
        InstalledSettings settings = settingsOf(request, diagnosis -> report.accept("settings", diagnosis));
        if (settings == null) {
            return;
        }
        Installation installation = new Installation(client, request.namespace(), settings);
        for (String name : CHECKS) {
            Consumer<Diagnosis> named = diagnosis -> report.accept(name, diagnosis);
            if (request.skipped().contains(name)) {
                named.accept(new Diagnosis(Diagnosis.Level.SKIPPED, "Not checked, as asked.", ""));
            } else {
                attempt(checkNamed(name, installation, request), named);
            }
        }
    }

    /** What the caller may not read is a warning, since it says nothing of the broker. */
    static void attempt(Check check, Consumer<Diagnosis> report) {
        try {
            check.run(report);
        } catch (KubernetesClientException e) {
            String finding = "Could not be checked in full: " + ApiErrors.describe(e);
            report.accept(
                    e.getCode() == HttpURLConnection.HTTP_FORBIDDEN
                            ? Diagnosis.warning(
                                    finding, "Run this as a cluster admin, or leave the check out with --skip.")
                            : Diagnosis.failure(finding, "See that the API server is well, and run this again."));
        }
    }

    private Check checkNamed(String name, Installation installation, Request request) {
        return switch (name) {
            case "crds" -> new CrdCheck(installation);
            case "rights" -> new RightsCheck(installation, request.gatewayAccount(), request.controllerAccount());
            case "tiers" -> new TierCheck(installation);
            case "storage" -> new StorageCheck(installation);
            case "dns" -> new DnsCheck(installation, outside);
            case "certificates" -> new CertificateCheck(installation, outside, clock.instant());
            default -> new SignInCheck(installation, outside);
        };
    }

    /** Null if there is no sense in going on. */
    private @Nullable InstalledSettings settingsOf(Request request, Consumer<Diagnosis> report) {
        String where = "the ConfigMap " + request.namespace() + "/" + SETTINGS;
        try {
            ConfigMap map = client.configMaps()
                    .inNamespace(request.namespace())
                    .withName(SETTINGS)
                    .get();
            if (map == null && client.namespaces().withName(request.namespace()).get() == null) {
                report.accept(Diagnosis.failure(
                        "There is no namespace " + request.namespace() + " on " + client.getMasterUrl(),
                        "Name the broker's with --namespace, or install the chart."));
                return null;
            }
            String yaml = map == null ? null : map.getData().get(SETTINGS_KEY);
            InstalledSettings settings = InstalledSettings.read(requireNonNullElse(yaml, ""), request.overrides());
            report.accept(
                    yaml != null
                            ? Diagnosis.ok("Read " + where + " on " + client.getMasterUrl())
                            : Diagnosis.warning(
                                    "Found no " + SETTINGS_KEY + " in " + where + ", so only the flags count.",
                                    "Without the chart, give --url, --session-domain, --auth and --broker.NAME=VALUE as to serve."));
            return settings;
        } catch (KubernetesClientException e) {
            report.accept(Diagnosis.failure(
                    "Cannot read " + where + " on " + client.getMasterUrl() + ": " + ApiErrors.describe(e),
                    "See that KUBECONFIG names the right cluster, and that kubectl can read that ConfigMap."));
        } catch (SettingsException e) {
            report.accept(Diagnosis.failure(
                    "The broker cannot start with " + where + ": " + e.getMessage(),
                    "Correct the chart's values, and run helm upgrade."));
        }
        return null;
    }
}
