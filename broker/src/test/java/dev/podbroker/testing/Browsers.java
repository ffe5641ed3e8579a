package dev.podbroker.testing;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The installed Chromium or Chrome, started once for all tests. */
public final class Browsers {
    private static final List<String> PROGRAMS =
            List.of("chromium", "chromium-browser", "google-chrome", "google-chrome-stable");
    private static final Path ON_MAC = Path.of("/Applications/Google Chrome.app/Contents/MacOS/Google Chrome");

    /** For actions and assertions alike. Only a failing test waits this long. */
    private static final int PATIENCE_MILLIS = 90_000;

    private static Browser browser;

    private Browsers() {}

    /** A window with no cookies. The caller closes it. */
    public static BrowserContext open() {
        return open(new Browser.NewContextOptions());
    }

    public static synchronized BrowserContext open(Browser.NewContextOptions options) {
        if (browser == null) {
            Path program = find();
            PlaywrightAssertions.setDefaultAssertionTimeout(PATIENCE_MILLIS);
            Playwright playwright = Playwright.create(
                    new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
            Runtime.getRuntime().addShutdownHook(new Thread(playwright::close));
            browser = playwright
                    .chromium()
                    .launch(
                            new BrowserType.LaunchOptions()
                                    .setExecutablePath(program)
                                    .setArgs(
                                            List.of(
                                                    "--disable-gpu",
                                                    "--disable-quic",
                                                    "--allow-loopback-in-peer-connection",
                                                    // Nothing but loopback resolves, so the browser's own services
                                                    // reach nobody.
                                                    "--host-resolver-rules=MAP localhost 127.0.0.1, MAP *.localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")));
        }
        BrowserContext context = browser.newContext(options);
        context.setDefaultTimeout(PATIENCE_MILLIS);
        return context;
    }

    /** Leaves a picture in broker/target/screenshots. */
    public static void screenshot(Page page, String name) {
        page.screenshot(new Page.ScreenshotOptions()
                .setPath(Prerequisites.checkout().resolve("broker/target/screenshots/" + name + ".png")));
    }

    private static Path find() {
        return Optional.ofNullable(System.getenv("CHROME_BIN"))
                .map(Path::of)
                .or(() -> PROGRAMS.stream()
                        .flatMap(name -> Prerequisites.onPath(name).stream())
                        .findFirst())
                .or(() -> Optional.of(ON_MAC).filter(Files::isExecutable))
                .orElseThrow(() ->
                        Prerequisites.missing("No browser: install Chromium or Chrome, or set CHROME_BIN to one."));
    }
}
