package dev.podbroker.web;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.podbroker.web.Tab.button;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import dev.podbroker.session.Backend;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.testing.Browsers;
import dev.podbroker.testing.Client;
import dev.podbroker.testing.LocalBroker;
import dev.podbroker.testing.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.util.FileSystemUtils;

/** Other people's programs, unmodified, started from the files in apps/ and used through the broker. */
class RealAppsIT {
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    /** The terminal draws on a canvas, so its text is read from its buffer. */
    private static final String TERMINAL_SHOWS = """
            pattern => {
              const lines = window.term?.buffer.active;
              return lines && Array.from({length: lines.length}, (_, row) => lines.getLine(row).translateToString(true))
                  .some(line => new RegExp(pattern).test(line));
            }""";

    @TempDir
    Path folder;

    private LocalBroker broker;
    private BrowserContext window;
    private Page page;
    private Path screenshot;

    @AfterEach
    void close() {
        try (LocalBroker started = broker;
                BrowserContext opened = window) {
            if (page != null) {
                page.screenshot(new Page.ScreenshotOptions().setPath(screenshot));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"host", "path"})
    void jupyterLabRunsACell(String routing) throws IOException {
        copy("jupyterlab", "jupyter-lab");
        launch("jupyterlab", routing);

        page.locator(".jp-LauncherCard[data-category=Notebook]").first().click();
        // A cell that is run before the notebook has a kernel is skipped.
        page.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]").waitFor();
        page.getByText("| Idle").waitFor();
        page.locator(".jp-Notebook .cm-content").fill("import os; print(6 * 7, os.getcwd())");
        page.keyboard().press("Shift+Enter");

        assertThat(page.locator(".jp-OutputArea-output")).hasText("42 " + home().toRealPath());
        assertThat(page.evaluate("JSON.parse(document.getElementById('jupyter-config-data').text).news.disabled"))
                .isEqualTo(true);
        String base = routing.equals("path") ? "/jupyterlab/" : "/";
        assertThat(withoutTheBroker().get(base + "api/contents").status()).isEqualTo(403);
    }

    @ParameterizedTest
    @ValueSource(strings = {"host", "path"})
    void codeServerOpensEditsAndSavesAFile(String routing) throws IOException {
        copy("code-server", "code-server");
        launch("code-server", routing);
        page.getByText("Yes, I trust the authors").click();
        Path file = Files.writeString(home().resolve("notes.txt"), "from the disk");

        // The file may have come before the editor began to watch the folder.
        page.locator(".explorer-folders-view").hover();
        page.getByLabel("Refresh Explorer").click();
        page.locator(".explorer-folders-view").getByText("notes.txt").dblclick();
        Locator text = page.locator(".editor-instance .view-lines");
        assertThat(text).hasText("from the disk");
        text.click();
        page.keyboard().press("End");
        page.keyboard().type(" and the browser");
        page.keyboard().press("ControlOrMeta+s");

        await().atMost(PATIENCE).untilAsserted(() -> assertThat(file).hasContent("from the disk and the browser"));
        assertThat(withoutTheBroker()
                        .get("/vscode-remote-resource?path=" + file)
                        .status())
                .isEqualTo(401);
    }

    @ParameterizedTest
    @ValueSource(strings = {"host", "path"})
    void theTerminalRunsACommand(String routing) throws IOException {
        copy("terminal", "ttyd");
        launch("terminal", routing);

        runACommand();
        assertThat(withoutTheBroker().get("/").status()).isEqualTo(407);
    }

    @Test
    void theTerminalsCommandForAClusterChecksTheSecret() throws IOException {
        Path app = copy("terminal", "ttyd").resolve("app.yaml");
        Files.writeString(
                app, Files.readString(app).replaceFirst("command: \\[ttyd,.*", "command: [./ttyd-with-secret]"));
        launch("terminal", "path");

        runACommand();
        Client guessing = withoutTheBroker().with("X-Via-Broker", "1").with("Authorization", "Basic YXM6");
        assertThat(guessing.get("/").status()).isEqualTo(401);
    }

    private void runACommand() {
        page.waitForFunction(TERMINAL_SHOWS, "[$#] *$");
        page.locator(".xterm").click();
        page.keyboard().type("echo $((6 * 7)) > answer; echo got $(cat ~/answer)\n");

        page.waitForFunction(TERMINAL_SHOWS, "^got 42");
        assertThat(home().resolve("answer")).hasContent("42");
    }

    private Path copy(String app, String program) throws IOException {
        if (Prerequisites.onPath(program).isEmpty()) {
            throw Prerequisites.missing("No " + program + " on the PATH: apps/README.md says how to install it.");
        }
        Path copy = Files.createDirectories(folder.resolve("apps").resolve(app));
        FileSystemUtils.copyRecursively(Prerequisites.checkout().resolve("apps").resolve(app), copy);
        return copy;
    }

    private void launch(String app, String routing) throws IOException {
        window = Browsers.open();
        broker = new LocalBroker(folder, "--broker.routing=" + routing);
        screenshot = Prerequisites.checkout().resolve("broker/target/screenshots/" + app + "-" + routing + ".png");
        page = window.newPage();
        page.navigate(broker.signInLink());
        button(page.locator("[data-app=" + app + "]"), "Launch").click();
    }

    private String sessionId() {
        return broker.bean(SessionIndex.class).all().get(0).id();
    }

    private Path home() {
        return broker.data().resolve("homes").resolve(sessionId());
    }

    /** Talks to the program's own port. */
    private Client withoutTheBroker() {
        return new Client(broker.bean(Backend.class)
                .instances()
                .find(sessionId())
                .orElseThrow()
                .address()
                .getPort());
    }
}
