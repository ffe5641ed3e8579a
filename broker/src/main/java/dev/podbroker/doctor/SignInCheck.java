package dev.podbroker.doctor;

import dev.podbroker.identity.Keys;
import dev.podbroker.settings.BrokerSettings;
import dev.podbroker.settings.InstalledSettings;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import java.io.IOException;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Whether anyone can sign in, and whether a stranger is turned away. It signs nobody in. */
record SignInCheck(Installation installation, Outside outside) implements Check {
    private static final String GATEWAYS = "pod-broker-gateway";

    @Override
    public void run(Consumer<Diagnosis> report) {
        InstalledSettings settings = installation.settings();
        BrokerSettings.Auth auth = settings.auth();
        if (auth == null) {
            report.accept(Diagnosis.warning("It is not known how users sign in.", "Give --auth."));
        } else {
            report.accept(way(auth));
            if (auth != BrokerSettings.Auth.TOKEN
                    && settings.admin().isEmpty()
                    && settings.adminGroup().isEmpty()) {
                report.accept(
                        Diagnosis.warning("Nobody is an admin.", "Set admins or adminGroups in the chart's values."));
            }
        }
        Optional.ofNullable(settings.url()).map(this::asStranger).ifPresent(report);
        report.accept(keys());
        variables(report);
    }

    private Diagnosis way(BrokerSettings.Auth auth) {
        return switch (auth) {
            case TOKEN ->
                Diagnosis.warning(
                        "There is one user, who signs in by the link in the gateways' log.",
                        "For more, set auth.mode to oidc, iap or header.");
            case HEADER -> Diagnosis.ok("A proxy in front signs users in.");
            case IAP ->
                installation.settings().iap().audience().isEmpty()
                        ? Diagnosis.failure(
                                "IAP has no audience, so everyone is refused.",
                                "Set auth.iap.audience to /projects/PROJECT_NUMBER/global/backendServices/ID.")
                        : Diagnosis.ok("IAP has its audience.");
            case OIDC -> new ProviderCheck(installation.settings().oidc(), outside).diagnose();
        };
    }

    private Diagnosis asStranger(URI url) {
        String pods = "`kubectl -n " + installation.namespace() + " get pods`";
        Outside.Reply reply;
        try {
            reply = outside.get(url.resolve("/api/v1/apps"));
        } catch (IOException e) {
            String finding = url + " cannot be reached: " + Outside.describe(e);
            return Outside.isLocal(url.getHost())
                    ? Diagnosis.warning(
                            finding,
                            "Run `kubectl -n " + installation.namespace() + " port-forward service/pod-broker "
                                    + (url.getPort() < 0 ? 80 : url.getPort()) + ":80`, or set a public url.")
                    : Diagnosis.failure(finding, "See to DNS and certificates first, and then to " + pods + ".");
        }
        int status = reply.status();
        boolean byBroker = ProviderCheck.parse(reply.body()).has("reason");
        if (status == 401 && byBroker && installation.settings().auth() == BrokerSettings.Auth.IAP) {
            return Diagnosis.failure(
                    url + " reaches the broker without passing IAP, so nobody can sign in.",
                    "Turn IAP on in the GCPBackendPolicy, and see that its status says Attached.");
        }
        if (status == 401 || status == 403 || status / 100 == 3) {
            return Diagnosis.ok(url + " turns a stranger away.");
        }
        if (status == 200 && ProviderCheck.parse(reply.body()).has("items")) {
            return Diagnosis.failure(
                    url + " lists apps to a caller who has not signed in.",
                    "The proxy in front names a user for everyone. Make it sign users in first.");
        }
        return Diagnosis.failure(
                url + " answers " + status + ", where the broker would ask a stranger to sign in.",
                status >= 500
                        ? "See that gateways are ready, with " + pods
                                + ", and that the balancer's health check asks /readyz."
                        : "See that the route for this host leads to the Service pod-broker, and keeps the Host header.");
    }

    private Diagnosis keys() {
        String name = installation.settings().keysSecret();
        Map<String, String> entries = installation.secret(name).orElse(null);
        if (entries == null) {
            return Diagnosis.failure(
                    "The Secret " + name + " does not exist, so no gateway turns ready.",
                    name.equals("pod-broker-keys")
                            ? "The controller creates it: see that it runs, and read its log."
                            : "Create it, with signing-keys and instance-key.");
        }
        try {
            Keys.parse(entries);
            return Diagnosis.ok("The Secret " + name + " holds the keys.");
        } catch (IllegalArgumentException e) {
            return Diagnosis.failure(
                    "The Secret " + name + " cannot be used: " + e.getMessage() + ".",
                    "Restore it from a backup. With a new instance-key, running sessions must be restarted.");
        }
    }

    /** The client's and the proxy's secrets reach the gateways as variables, and one that is missing keeps them from starting. */
    private void variables(Consumer<Diagnosis> report) {
        Deployment gateways = installation
                .client()
                .apps()
                .deployments()
                .inNamespace(installation.namespace())
                .withName(GATEWAYS)
                .get();
        Stream.ofNullable(gateways)
                .flatMap(deployment -> deployment.getSpec().getTemplate().getSpec().getContainers().stream())
                .flatMap(container -> container.getEnv().stream())
                .flatMap(variable -> Stream.ofNullable(variable.getValueFrom()))
                .flatMap(source -> Stream.ofNullable(source.getSecretKeyRef()))
                .filter(source -> !Boolean.TRUE.equals(source.getOptional()))
                .filter(source -> installation
                        .secret(source.getName())
                        .map(entries -> entries.get(source.getKey()))
                        .filter(value -> !value.isBlank())
                        .isEmpty())
                .forEach(source -> report.accept(Diagnosis.failure(
                        "Gateways need " + source.getKey() + " of the Secret " + source.getName()
                                + ", which is missing or empty.",
                        "Run `kubectl -n " + installation.namespace() + " create secret generic " + source.getName()
                                + " --from-file=" + source.getKey() + "=FILE`.")));
    }
}
