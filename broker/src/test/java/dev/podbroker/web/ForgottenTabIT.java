package dev.podbroker.web;

import static dev.podbroker.web.Tab.button;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.Page;
import dev.podbroker.crds.Phase;
import dev.podbroker.session.Backend;
import dev.podbroker.session.Session;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.store.StaleWriteException;
import dev.podbroker.testing.Browsers;
import dev.podbroker.testing.HomeApp;
import dev.podbroker.testing.LocalBroker;
import dev.podbroker.testing.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.util.FileSystemUtils;

/** Real JupyterLab, from the files in apps/, in a tab that stays open and visible while nobody touches it. */
class ForgottenTabIT {
    /** Longer than the 10 s between JupyterLab's polls, so that a session would never sleep if they counted. */
    private static final Duration TIMEOUT = Duration.ofSeconds(12);

    private static final String SILENT_WORK =
            "import os, time\nopen('begun', 'w').close()\nwhile not os.path.exists('done'): time.sleep(0.2)";

    @Test
    void aSilentComputationKeepsItAwakeButPollsNeitherDoNorWakeIt(@TempDir Path folder) throws IOException {
        if (Prerequisites.onPath("jupyter-lab").isEmpty()) {
            throw Prerequisites.missing("No jupyter-lab on the PATH: apps/README.md says how to install it.");
        }
        Path app = Files.createDirectories(folder.resolve("apps/jupyterlab"));
        FileSystemUtils.copyRecursively(Prerequisites.checkout().resolve("apps/jupyterlab"), app);
        try (LocalBroker broker = new LocalBroker(folder);
                BrowserContext window = Browsers.open()) {
            Supplier<Session> session =
                    () -> broker.bean(SessionIndex.class).all().get(0);
            Page page = window.newPage();
            page.navigate(broker.signInLink());
            button(page.locator("[data-app=jupyterlab]"), "Launch").click();
            page.locator(".jp-LauncherCard[data-category=Notebook]").first().click();
            page.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]").waitFor();
            page.getByText("| Idle").waitFor();
            page.locator(".jp-Notebook .cm-content").fill(SILENT_WORK);
            page.keyboard().press("Shift+Enter");
            Path home = HomeApp.home(broker, session.get().id());
            page.waitForCondition(() -> Files.exists(home.resolve("begun")));

            // Extended until all has been seen that needs it awake, so that no slow poll or probe races the time-out.
            Instant left = Instant.now();
            keepUntil(broker, session, left.plus(Duration.ofHours(1)));
            Path file = app.resolve("app.yaml");
            Files.writeString(
                    file,
                    Files.readString(file)
                            .replace("  idle:\n", "  idle:\n    timeout: " + TIMEOUT.toSeconds() + "s\n"));
            page.waitForCondition(() -> Session.parseTime(session.get().status().usedAt)
                    .filter(left.plus(TIMEOUT)::isBefore)
                    .isPresent());

            List<Integer> polls = new ArrayList<>();
            page.onResponse(response -> polls.add(response.status()));
            Files.createFile(home.resolve("done"));
            page.waitForCondition(() -> polls.contains(200));
            keepUntil(broker, session, left);
            page.waitForCondition(() -> session.get().phase() == Phase.SLEEPING);
            long run = session.get().run();

            polls.clear();
            page.waitForCondition(() -> polls.contains(503));
            assertThat(session.get().run()).isEqualTo(run);
            assertThat(session.get().phase()).isEqualTo(Phase.SLEEPING);
            assertThat(broker.bean(Backend.class).instances().all()).isEmpty();
        }
    }

    private static void keepUntil(LocalBroker broker, Supplier<Session> session, Instant time) {
        await().atMost(Duration.ofMinutes(1))
                .ignoreException(StaleWriteException.class)
                .untilAsserted(() -> broker.bean(Backend.class)
                        .store()
                        .sessions()
                        .updateSpec(session.get().stored(), spec -> spec.keepUntil = time.toString()));
    }
}
