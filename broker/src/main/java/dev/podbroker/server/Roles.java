package dev.podbroker.server;

import dev.podbroker.gateway.Drain;
import dev.podbroker.gateway.Gateway;
import dev.podbroker.session.Backend;
import dev.podbroker.settings.ShutdownSettings;
import dev.podbroker.store.Subscription;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;

/** Runs the roles. It starts after the web server, so that probes are answered meanwhile, and stops before it. */
final class Roles implements SmartLifecycle {
    private final Backend backend;
    private final @Nullable Supplier<Subscription> controller;
    private final @Nullable Gateway gateway;
    private final Drain drain;
    private final ShutdownSettings shutdown;
    private final Greeting greeting;
    private @Nullable Subscription campaign;
    private volatile boolean running;

    Roles(
            Backend backend,
            @Nullable Supplier<Subscription> controller,
            @Nullable Gateway gateway,
            Drain drain,
            ShutdownSettings shutdown,
            Greeting greeting) {
        this.backend = backend;
        this.controller = controller;
        this.gateway = gateway;
        this.drain = drain;
        this.shutdown = shutdown;
        this.greeting = greeting;
    }

    @Override
    public void start() {
        running = true;
        if (controller != null) {
            campaign = backend.campaign(controller);
        }
        backend.start();
        var unused = backend.ready().thenRun(greeting::say);
    }

    /** The Lease is freed before the drain, so that another controller leads meanwhile. */
    @Override
    public void stop() {
        running = false;
        drain.begin();
        if (campaign != null) {
            campaign.close();
        }
        if (gateway != null) {
            if (backend.ready().isDone()) {
                drain.await(shutdown);
            }
            gateway.close();
            drain.finish();
        }
    }

    @Override
    public boolean isRunning() {
        return running;
    }
}
