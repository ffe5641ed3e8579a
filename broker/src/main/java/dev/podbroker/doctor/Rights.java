package dev.podbroker.doctor;

import dev.podbroker.kubernetes.RestartLease;
import dev.podbroker.settings.InstalledSettings;
import dev.podbroker.settings.Routing;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What each role needs under given settings. A test holds these against the chart. */
final class Rights {
    private static final String OURS = "gcp.solutions";
    private static final String LEASES = "coordination.k8s.io";

    private final List<Right> rights = new ArrayList<>();

    /**
     * One verb on one resource.
     *
     * @param resource with its subresource after a slash
     * @param name null for all of them
     * @param everywhere in every namespace, and not only in the broker's
     */
    record Right(
            String verb,
            String group,
            String resource,
            @Nullable String name,
            boolean everywhere) {
        String target() {
            return resource
                    + (group.isEmpty() ? "" : " (" + group + ")")
                    + (name == null ? "" : " named " + name)
                    + (everywhere ? " across the cluster" : "");
        }
    }

    private Rights() {}

    static List<Right> ofGateway(InstalledSettings settings) {
        Rights all = new Rights();
        all.here("list watch", OURS, "brokerappconfigs");
        all.here("get list watch create patch delete", OURS, "brokerappuserconfigs");
        all.here("get list watch create patch", OURS, "brokerusers");
        all.here("list watch", "", "configmaps");
        all.everywhere("list watch", "", "pods");
        all.add("get create update", LEASES, "leases", RestartLease.nameFor("gateway"), false);
        Stream.of(
                        Stream.of(settings.keysSecret()),
                        settings.tls().secrets().stream(),
                        Stream.ofNullable(settings.metrics().secret()))
                .flatMap(names -> names)
                .forEach(secret -> all.add("list watch", "", "secrets", secret, false));
        return all.rights;
    }

    /** The gateway faces the internet, so each of these is more than it should have. */
    static List<Right> beyondGateway() {
        Rights all = new Rights();
        all.here("get list", "", "secrets");
        all.here("create", "", "pods");
        return all.rights;
    }

    static List<Right> ofController(InstalledSettings settings) {
        Rights all = new Rights();
        all.here("get list watch", OURS, "brokerappconfigs brokerappuserconfigs brokerusers");
        all.here("update", OURS, "brokerappconfigs/status brokerappuserconfigs/status");
        all.here("get list create update delete", "apps", "controllerrevisions");
        all.here("list watch create update delete", "apps", "daemonsets deployments");
        all.here("get create update patch", LEASES, "leases");
        all.here("create", "", "events");
        all.everywhere("get list create", "", "namespaces");
        all.everywhere("get", "", "pods/log");
        all.everywhere("get list watch create patch delete", "", "persistentvolumeclaims pods");
        all.everywhere("get list watch create update delete", "", "secrets configmaps");
        all.everywhere("list", "", "events");
        all.everywhere("get list watch create update", "networking.k8s.io", "networkpolicies");
        if (settings.editor().isOn(settings.sessionDomain() == null ? Routing.PATH : Routing.HOST)) {
            all.here("create update", OURS, "brokerappconfigs");
        }
        if (settings.routes().keepsRoutes()) {
            all.here("list create update delete", "gateway.networking.k8s.io", "httproutes");
        }
        if (settings.routes().keepsListeners()) {
            all.here("list create update delete", "gateway.networking.k8s.io", "listenersets");
        }
        if (settings.routes().keepsCertificates()) {
            all.here("list create update delete", "cert-manager.io", "certificates");
        }
        if (settings.serviceCa().enabled()) {
            all.add(
                    "list watch patch",
                    "",
                    "services",
                    null,
                    settings.serviceCa().sessionNamespaces());
            for (String webhook : settings.serviceCa().webhooks()) {
                all.add(
                        "list watch update",
                        "admissionregistration.k8s.io",
                        "validatingwebhookconfigurations",
                        webhook,
                        true);
            }
        }
        return all.rights;
    }

    /** What the controller needs besides for any Selkies bundle. One may hold further kinds. */
    static List<Right> forBundles() {
        Rights all = new Rights();
        all.everywhere("patch", "", "namespaces configmaps secrets");
        all.everywhere("get list create patch delete", "", "serviceaccounts services");
        all.everywhere("get list create patch delete", "apps", "deployments statefulsets");
        all.everywhere("patch delete", "networking.k8s.io", "networkpolicies");
        all.everywhere("get create", "", "pods/exec");
        return all.rights;
    }

    private void here(String verbs, String group, String resources) {
        add(verbs, group, resources, null, false);
    }

    private void everywhere(String verbs, String group, String resources) {
        add(verbs, group, resources, null, true);
    }

    private void add(String verbs, String group, String resources, @Nullable String name, boolean everywhere) {
        for (String resource : resources.split(" ", -1)) {
            for (String verb : verbs.split(" ", -1)) {
                rights.add(new Right(verb, group, resource, name, everywhere));
            }
        }
    }
}
