package dev.podbroker.settings;

import static dev.podbroker.settings.SettingsException.require;

import java.net.InetAddress;
import java.net.URI;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** Everything that can be set. docs/settings.md describes each. */
@ConfigurationProperties(prefix = "broker")
public record BrokerSettings(
        @DefaultValue("kubernetes") Mode mode,
        @DefaultValue({"gateway", "controller"}) Set<Role> roles,
        @DefaultValue("8080") int port,
        @DefaultValue("127.0.0.1") InetAddress bind,
        @Nullable URI url,
        @DefaultValue List<String> aliases,
        @Nullable Routing routing,
        @Nullable String sessionDomain,
        @Nullable Auth auth,
        @DefaultValue List<String> admin,
        @DefaultValue List<String> adminGroup,
        @DefaultValue(DEFAULT_NAMESPACE) String namespace,
        @DefaultValue("apps") String apps,
        @Nullable String data,
        @Nullable String auditFile,
        @Nullable String keysSecret,
        @DefaultValue BrandSettings brand,
        @DefaultValue EditorSettings editor,
        @DefaultValue SignInSettings signIn,
        @DefaultValue OidcSettings oidc,
        @DefaultValue IapSettings iap,
        @DefaultValue Header header,
        @DefaultValue NetworkSettings network,
        @DefaultValue TlsSettings tls,
        @DefaultValue ServiceCaSettings serviceCa,
        @DefaultValue WebhookSettings webhook,
        @DefaultValue ChannelSettings channel,
        @DefaultValue Limits limits,
        @DefaultValue FairUse fairUse,
        @DefaultValue List<Budget> budgets,
        @DefaultValue NodeSettings nodes,
        @DefaultValue ImageSettings images,
        @DefaultValue RouteSettings routes,
        @DefaultValue TurnSettings turn,
        @DefaultValue MetricsSettings metrics,
        @DefaultValue ShutdownSettings shutdown,
        @DefaultValue LeaseSettings lease,
        @DefaultValue("text") LogFormat logFormat,
        @DefaultValue List<String> terminateOnFiles,
        @DefaultValue Pods pods) {

    public static final String DEFAULT_NAMESPACE = "pod-broker-system";

    public enum Mode {
        KUBERNETES,
        LOCAL
    }

    public enum Role {
        GATEWAY,
        CONTROLLER
    }

    public enum Auth {
        TOKEN,
        HEADER,
        OIDC,
        IAP
    }

    /**
     * Sign-in by a proxy in front.
     *
     * @param secret what a proxy that is not on loopback must send as {@code X-Broker-Proxy-Secret}
     * @param cookies how the names of the proxy's own cookies begin, besides the well-known ones
     */
    public record Header(
            @Nullable String secret, @DefaultValue List<String> cookies) {
        private static final int SHORTEST_SECRET = 16;

        public Header {
            require(
                    secret == null || secret.length() >= SHORTEST_SECRET,
                    "broker.header.secret must have at least " + SHORTEST_SECRET + " characters");
        }

        @Override
        public String toString() {
            return "Header[cookies=" + cookies + "]";
        }
    }

    /** Defaults for users' pods. An app's tier or podTemplate overrides them. */
    public record Pods(
            @DefaultValue("10Gi") String scratchLimit,
            @DefaultValue("1000") long fsGroup,
            @DefaultValue List<String> dnsRanges,
            @DefaultValue PodApiSettings api) {
        public static final Pods DEFAULTS = new Pods("10Gi", 1000, List.of(), PodApiSettings.DEFAULTS);

        public Pods {
            require(
                    scratchLimit.matches("[1-9][0-9]*([KMGT]i|[kMGT])?"),
                    "broker.pods.scratch-limit must be a size such as 10Gi, not " + scratchLimit);
            require(fsGroup >= 0, "broker.pods.fs-group must not be negative");
            require(
                    dnsRanges.stream().allMatch(Cidr::isRange),
                    "broker.pods.dns-ranges must be ranges such as 10.0.0.10/32, not " + dnsRanges);
        }
    }

    public BrokerSettings {
        require(port >= 0 && port <= 65535, "--port must be between 0 and 65535, not " + port);
        require(!roles.isEmpty(), "--roles must name gateway, controller or both");
        require(
                auth != null || !roles.contains(Role.GATEWAY),
                "--auth has no default: choose oidc, iap, header (behind a proxy that signs users in) or token (one user)");
        require(
                auth != Auth.OIDC || oidc.complete() || !roles.contains(Role.GATEWAY),
                "--auth oidc needs broker.oidc.issuer and broker.oidc.client-id");
        require(
                aliases.stream().allMatch(Addresses::isHostName),
                "broker.aliases must be lower-case host names with no scheme, port or *, not " + aliases);
        require(
                routing != Routing.HOST || sessionDomain != null,
                "--routing host needs --session-domain, the domain under which each session gets a host name");
        require(
                sessionDomain == null || sessionDomain.matches("([a-z0-9][-a-z0-9]*\\.)*[a-z][-a-z0-9]*"),
                "--session-domain must be a lower-case domain with no scheme, port or *, not " + sessionDomain);
        require(url == null || isOrigin(url), "--url must be like https://apps.example.com, with no path, not " + url);
        require(
                namespace.matches("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?"),
                "--namespace must be a DNS label, not " + namespace);
        require(
                keysSecret == null || keysSecret.matches("pod-broker-[-a-z0-9.]+"),
                "broker.keys-secret must name a Secret that begins with pod-broker-, which no app can provide, not "
                        + keysSecret);
        Budget.requireDistinct(budgets);
        if (mode == Mode.LOCAL) {
            require(bind.isLoopbackAddress(), "local mode isolates nothing, so it binds loopback only");
            require(roles.size() == Role.values().length, "local mode always runs both roles");
        }
    }

    public boolean runs(Role role) {
        return roles.contains(role);
    }

    private static boolean isOrigin(URI url) {
        return ("http".equals(url.getScheme()) || "https".equals(url.getScheme()))
                && url.getHost() != null
                && url.getRawUserInfo() == null
                && url.getRawQuery() == null
                && url.getRawFragment() == null
                && (url.getRawPath().isEmpty() || url.getRawPath().equals("/"));
    }
}
