package dev.podbroker.settings;

import static dev.podbroker.settings.SettingsException.require;

import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The HTTPRoutes and Certificates that the controller keeps for apps' domains. Each is off until it has a name.
 *
 * @param service in the broker's namespace, which leads to the gateways
 * @param requestTimeout as the Gateway API writes it, where 0s is no limit; empty to leave it to the Gateway
 */
public record RouteSettings(
        @DefaultValue Gateway gateway,
        @DefaultValue("pod-broker") String service,
        @DefaultValue("80") int servicePort,
        @DefaultValue("") String requestTimeout,
        @DefaultValue Issuer issuer) {

    /**
     * The Gateway API's Gateway that routes attach to. Empty text means that nothing is set.
     *
     * @param namespace empty for the broker's own
     * @param section a listener's name; empty for every listener
     * @param listenerSets whether routes attach to ListenerSets of their own, which serve the apps' certificates
     */
    public record Gateway(
            @DefaultValue("") String name,
            @DefaultValue("") String namespace,
            @DefaultValue("") String section,
            @DefaultValue("false") boolean listenerSets) {
        public Gateway {
            requireNameOrNone("gateway.name", name);
            requireNameOrNone("gateway.namespace", namespace);
            requireNameOrNone("gateway.section", section);
            require(
                    !name.isEmpty() || (namespace.isEmpty() && section.isEmpty()),
                    "broker.routes.gateway.namespace and .section need broker.routes.gateway.name");
        }

        public String namespaceOr(String own) {
            return namespace.isEmpty() ? own : namespace;
        }
    }

    /** Who signs the Certificates, in cert-manager. */
    public record Issuer(
            @DefaultValue("") String name,
            @DefaultValue("ClusterIssuer") String kind) {
        public Issuer {
            requireNameOrNone("issuer.name", name);
            require(
                    kind.equals("Issuer") || kind.equals("ClusterIssuer"),
                    "broker.routes.issuer.kind must be Issuer or ClusterIssuer, not '" + kind + "'");
        }
    }

    public RouteSettings {
        require(
                !gateway.listenerSets()
                        || !(gateway.name().isEmpty() || issuer.name().isEmpty()),
                "broker.routes.gateway.listener-sets needs broker.routes.gateway.name and broker.routes.issuer.name");
        require(!service.isEmpty(), "broker.routes.service must name a Service");
        requireNameOrNone("service", service);
        SettingsException.requirePort("broker.routes.service-port", servicePort);
        require(
                requestTimeout.matches("([0-9]{1,5}(h|m|s|ms)){0,4}"),
                "broker.routes.request-timeout must be like 0s or 1h, not '" + requestTimeout + "'");
    }

    public boolean keepsRoutes() {
        return !gateway.name().isEmpty();
    }

    public boolean keepsCertificates() {
        return !issuer.name().isEmpty();
    }

    public boolean keepsListeners() {
        return gateway.listenerSets();
    }

    private static void requireNameOrNone(String setting, String value) {
        require(
                value.isEmpty() || ServiceCaSettings.isObjectName(value),
                "broker.routes." + setting + " must be a Kubernetes name, not '" + value + "'");
    }
}
