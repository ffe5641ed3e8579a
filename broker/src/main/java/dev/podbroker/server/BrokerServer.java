package dev.podbroker.server;

import dev.podbroker.settings.BrokerSettings;
import dev.podbroker.settings.LocalFolders;
import dev.podbroker.settings.PodApiSettings;
import dev.podbroker.settings.SettingsException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.boot.Banner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.UnboundConfigurationPropertiesException;
import org.springframework.boot.context.properties.bind.handler.NoUnboundElementsBindHandler;
import org.springframework.boot.context.properties.source.UnboundElementsSourceFilter;
import org.springframework.boot.web.server.PortInUseException;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.env.Environment;

/** Starts the broker. */
public final class BrokerServer {
    private static final Path POD_NAMESPACE = Path.of("/var/run/secrets/kubernetes.io/serviceaccount/namespace");

    private BrokerServer() {}

    /**
     * Returns once the broker listens.
     *
     * @param properties Spring properties, each as {@code --name=value}
     * @throws SettingsException if it cannot start for a reason that the user can mend
     */
    public static ConfigurableApplicationContext start(BrokerSettings.Mode mode, List<String> properties) {
        NettyDefaults.applyTo(System.getProperties(), Runtime.getRuntime().availableProcessors());
        SpringApplication application = new SpringApplication(CoreConfiguration.class);
        application.setBannerMode(Banner.Mode.OFF);
        application.setLogStartupInfo(false);
        application.addListeners(new JsonLogs());
        application.setWebApplicationType(WebApplicationType.REACTIVE);
        application.setDefaultProperties(mode == BrokerSettings.Mode.LOCAL ? localDefaults() : clusterDefaults());
        application.addInitializers((ApplicationContextInitializer<GenericApplicationContext>) context -> {
            BrokerSettings settings = bind(context.getEnvironment());
            AotCache.ofThisProcess().report();
            context.getBeanFactory().registerSingleton("settings", settings);
            if (settings.runs(BrokerSettings.Role.GATEWAY)) {
                context.registerBean(GatewayConfiguration.class);
            } else {
                context.registerBean(ProbesConfiguration.class);
            }
        });
        try {
            return application.run(Stream.concat(Stream.of("--broker.mode=" + mode), properties.stream())
                    .toArray(String[]::new));
        } catch (RuntimeException e) {
            throw explain(e);
        }
    }

    private static Map<String, Object> localDefaults() {
        return Map.of(
                "broker.auth", "token",
                "broker.session-domain", "localhost",
                "broker.apps", LocalFolders.apps().toString());
    }

    private static Map<String, Object> clusterDefaults() {
        if (System.getenv("KUBERNETES_SERVICE_HOST") == null || !Files.exists(POD_NAMESPACE)) {
            return Map.of();
        }
        try {
            Map<String, Object> defaults = new HashMap<>();
            defaults.put("broker.bind", "0.0.0.0");
            defaults.put("broker.namespace", Files.readString(POD_NAMESPACE).strip());
            defaults.put("broker.pods.api.port", PodApiSettings.USUAL_PORT);
            // The address of the Service named pod-broker, since a pod whose egress is none cannot look up a name.
            String service = System.getenv("POD_BROKER_SERVICE_HOST");
            if (service != null) {
                String host = service.contains(":") ? "[" + service + "]" : service;
                defaults.put("broker.pods.api.url", "http://" + host + ":" + PodApiSettings.USUAL_PORT);
            }
            return defaults;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A misspelt setting is an error, except in the environment, where others use the prefix too. */
    private static BrokerSettings bind(Environment environment) {
        try {
            return Binder.get(environment)
                    .bindOrCreate(
                            "broker",
                            Bindable.of(BrokerSettings.class),
                            new NoUnboundElementsBindHandler(BindHandler.DEFAULT, new UnboundElementsSourceFilter()));
        } catch (BindException e) {
            Throwable root = NestedExceptionUtils.getMostSpecificCause(e);
            if (root instanceof UnboundConfigurationPropertiesException unbound) {
                throw new SettingsException("there is no setting named "
                        + unbound.getUnboundProperties().stream()
                                .map(property -> property.getName().toString())
                                .collect(Collectors.joining(" or ")));
            }
            throw root instanceof SettingsException settings
                    ? settings
                    : new SettingsException(e.getName() + " has a value that cannot be used: " + root.getMessage());
        }
    }

    private static RuntimeException explain(RuntimeException failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof SettingsException settings) {
                return settings;
            }
            if (cause instanceof PortInUseException taken) {
                return new SettingsException("port " + taken.getPort() + " is in use; choose another with --port");
            }
        }
        return failure;
    }
}
