package dev.podbroker.testing;

import static org.awaitility.Awaitility.await;

import dev.podbroker.catalog.Catalog;
import dev.podbroker.identity.SignIn;
import dev.podbroker.identity.TokenSignIn;
import dev.podbroker.server.BrokerServer;
import dev.podbroker.session.Backend;
import dev.podbroker.settings.BrokerSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.client.ReactorResourceFactory;
import reactor.netty.resources.LoopResources;

/** The whole broker in local mode, in this JVM, with its apps and data under one folder. */
public final class LocalBroker implements AutoCloseable {
    private final Path folder;
    private final int port = Prerequisites.freePort();
    private final ConfigurableApplicationContext context;

    /** By default a broker serves on the JVM's shared event loops, and ends them for everyone when it closes. */
    @Configuration(proxyBeanMethods = false)
    static class OwnLoops {
        @Bean
        ReactorResourceFactory loops() {
            ReactorResourceFactory loops = new ReactorResourceFactory();
            loops.setUseGlobalResources(false);
            loops.setLoopResourcesSupplier(() -> LoopResources.create("reactor-http"));
            return loops;
        }
    }

    /** Takes Spring properties, such as {@code --broker.auth=header}, and returns when the broker is ready. */
    public LocalBroker(Path folder, String... properties) throws IOException {
        this.folder = folder;
        Files.createDirectories(apps());
        List<String> all = new ArrayList<>(List.of(properties));
        all.addAll(List.of("--broker.port=" + port, "--broker.apps=" + apps(), "--broker.data=" + data()));
        all.add("--spring.main.sources=" + OwnLoops.class.getName());
        context = BrokerServer.start(BrokerSettings.Mode.LOCAL, all);
        bean(Backend.class).ready().orTimeout(1, TimeUnit.MINUTES).join();
    }

    public int port() {
        return port;
    }

    public String url() {
        return "http://localhost:" + port;
    }

    public Path apps() {
        return folder.resolve("apps");
    }

    public Path data() {
        return folder.resolve("data");
    }

    public Client client() {
        return new Client(port).at(url());
    }

    public String signInLink() {
        return ((TokenSignIn) bean(SignIn.class)).link();
    }

    public <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    public List<String> beanNames(Class<?> type) {
        return List.of(context.getBeanNamesForType(type));
    }

    /** Writes an app with this spec, and waits until the controller has seen it. */
    public void putApp(String name, String spec) throws IOException {
        Catalog catalog = bean(Catalog.class);
        long before = catalog.find(name).map(app -> app.stored().generation()).orElse(0L);
        Files.writeString(
                apps().resolve(name + ".yaml"),
                "apiVersion: gcp.solutions/v1\nkind: BrokerAppConfig\nmetadata: {name: " + name + "}\nspec:\n"
                        + spec.indent(2));
        await().atMost(Duration.ofMinutes(1))
                .until(() -> catalog.find(name)
                        .map(app -> app.stored().status())
                        .filter(status -> status.observedGeneration > before)
                        .isPresent());
    }

    @Override
    public void close() {
        context.close();
    }
}
