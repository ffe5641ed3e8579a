package dev.podbroker.cli;

import dev.podbroker.server.BrokerServer;
import dev.podbroker.server.Restarter;
import dev.podbroker.settings.BrokerSettings;
import dev.podbroker.settings.Routing;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.ContextClosedEvent;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;
import picocli.CommandLine.Unmatched;

/** What {@code local} and {@code serve} share. Each flag {@code --x} stands for the Spring property {@code broker.x}. */
abstract class ServerCommand implements Callable<Integer> {
    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec command;

    @Option(names = "--port", paramLabel = "N", description = "The port to listen on. Default: 8080.")
    @Nullable
    Integer port;

    @Option(names = "--url", paramLabel = "URL", description = "The public address. Default: http://localhost:<port>.")
    @Nullable
    String url;

    @Option(names = "--routing", paramLabel = "path|host", description = "Default: host if there is a session domain.")
    @Nullable
    Routing routing;

    @Option(names = "--session-domain", paramLabel = "DOMAIN", description = "Serves each session at <id>.DOMAIN.")
    @Nullable
    String sessionDomain;

    @Option(names = "--auth", paramLabel = "oidc|iap|header|token", description = "How users sign in.")
    BrokerSettings.@Nullable Auth auth;

    @Option(names = "--admin", paramLabel = "USER", description = "An admin's address. May be repeated.")
    List<String> admin = new ArrayList<>();

    @Option(names = "--admin-group", paramLabel = "GROUP", description = "A group of admins. May be repeated.")
    List<String> adminGroup = new ArrayList<>();

    @Option(
            names = "--terminate-on-files",
            paramLabel = "PATH",
            description = "Drains and exits when this file's content changes. May be repeated.")
    List<String> terminateOnFiles = new ArrayList<>();

    /** Any Spring property, as {@code --name=value}. */
    @Unmatched
    List<String> properties = new ArrayList<>();

    abstract BrokerSettings.Mode mode();

    @Override
    public Integer call() throws InterruptedException {
        List<String> arguments = new ArrayList<>();
        for (String property : properties) {
            if (!property.matches("(?s)--[-\\w]+\\.[^=]+=.*")) {
                throw new ParameterException(command.commandLine(), "Unknown option: '" + property + "'");
            }
            arguments.add(property);
        }
        for (OptionSpec option :
                new LinkedHashSet<>(command.commandLine().getParseResult().matchedOptions())) {
            arguments.add(
                    "--broker." + option.longestName().substring(2) + "=" + String.join(",", option.stringValues()));
        }
        ConfigurableApplicationContext broker = BrokerServer.start(mode(), arguments);
        CountDownLatch closed = new CountDownLatch(1);
        broker.addApplicationListener((ApplicationListener<ContextClosedEvent>) event -> closed.countDown());
        // The exit then takes the same way as after a signal.
        var unused = broker.getBean(Restarter.class).due().thenRun(closed::countDown);
        closed.await();
        return 0;
    }
}
