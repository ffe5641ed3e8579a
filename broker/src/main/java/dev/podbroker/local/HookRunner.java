package dev.podbroker.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podbroker.catalog.ShutdownHooks;
import dev.podbroker.crds.AppSpec;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs an instance's shutdown hooks, in the folder and with the variables of its program. */
final class HookRunner {
    private static final Logger log = LoggerFactory.getLogger(HookRunner.class);

    /** The command keeps the limit itself. This much later it is given up on all the same. */
    private static final Duration MARGIN = Duration.ofSeconds(5);

    private final String sessionId;
    private final ShutdownHooks hooks;
    private final ProcessBuilder program;

    /** There are no sidecars here, so their hooks are left out. */
    HookRunner(String sessionId, AppSpec spec, ProcessBuilder program) {
        this.sessionId = sessionId;
        this.hooks = ShutdownHooks.of(spec).only(ShutdownHooks.APP_CONTAINER);
        this.program = program;
    }

    /** Blocks. What the hooks leave running bears the instance's mark, and ends with it. */
    void run() {
        if (hooks.hooks().isEmpty()) {
            return;
        }
        try {
            Process runner = program.command(hooks.command(ShutdownHooks.APP_CONTAINER, null))
                    .start();
            try (InputStream verdict = runner.getInputStream()) {
                if (!runner.waitFor(hooks.limit().plus(MARGIN).toMillis(), TimeUnit.MILLISECONDS)) {
                    log.warn("{}: The shutdown hooks are stuck.", sessionId);
                } else if (runner.exitValue() != 0) {
                    log.warn("{}: {}", sessionId, new String(verdict.readNBytes(verdict.available()), UTF_8).strip());
                }
            }
        } catch (IOException e) {
            log.warn("{}: The shutdown hooks cannot be run: {}", sessionId, FileFaults.describe(e));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
