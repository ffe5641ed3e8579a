package dev.podbroker.server;

import dev.podbroker.gateway.Gateway;
import dev.podbroker.session.Backend;
import dev.podbroker.store.Subscription;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;

/** Runs the roles. It starts after the web server, so that probes are answered meanwhile, and stops before it. */
final class Roles implements SmartLifecycle {
    private final Backend backend;
    private final @Nullable Supplier<Subscription> controller;
    private final @Nullable Gateway gateway;
    private final Supplier<String> greeting;
    private @Nullable Subscription campaign;
    private volatile boolean running;

    Roles(
            Backend backend,
            @Nullable Supplier<Subscription> controller,
            @Nullable Gateway gateway,
            Supplier<String> greeting) {
        this.backend = backend;
        this.controller = controller;
        this.gateway = gateway;
        this.greeting = greeting;
    }

    @Override
    public void start() {
        running = true;
        if (controller != null) {
            campaign = backend.campaign(controller);
        }
        backend.start();
        // Not through the log, since the greeting may hold the sign-in link.
        var unused = backend.ready().thenRun(() -> System.out.println("\n" + greeting.get()));
    }

    @Override
    public void stop() {
        running = false;
        if (campaign != null) {
            campaign.close();
        }
        if (gateway != null) {
            gateway.close();
        }
    }

    @Override
    public boolean isRunning() {
        return running;
    }
}
