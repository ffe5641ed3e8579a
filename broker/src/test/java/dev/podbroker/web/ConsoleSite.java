package dev.podbroker.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.Page;
import dev.podbroker.testing.Browsers;
import dev.podbroker.testing.Client;
import dev.podbroker.testing.LocalBroker;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** A local broker with one admin, and browser windows that are signed in to it as anybody. */
final class ConsoleSite implements AutoCloseable {
    static final String ADMIN = "admin@example.com";

    final LocalBroker broker;

    /** Calls the API as the admin. */
    final Client admin;

    private final List<BrowserContext> windows = new ArrayList<>();
    private final List<String> faults = new CopyOnWriteArrayList<>();

    ConsoleSite(Path folder, String... properties) throws IOException {
        broker = new LocalBroker(
                folder,
                Stream.concat(Stream.of("--broker.auth=header", "--broker.admin=" + ADMIN), Stream.of(properties))
                        .toArray(String[]::new));
        admin = as(ADMIN);
    }

    Client as(String user, String... groups) {
        return broker.client().as(user, groups);
    }

    /** The admin's window, at a path. */
    Page open(String path) {
        return open(ADMIN, path);
    }

    Page open(String user, String path) {
        BrowserContext window =
                Browsers.open(new Browser.NewContextOptions().setExtraHTTPHeaders(Map.of("X-Forwarded-Email", user)));
        windows.add(window);
        Page page = window.newPage();
        page.onPageError(faults::add);
        page.onConsoleMessage(message -> {
            if (message.text().contains("Content Security Policy")) {
                faults.add(message.text());
            }
        });
        page.navigate(broker.url() + path);
        return page;
    }

    /** For the end of each test. Fails it if a page has thrown, or broken its own policy. */
    void closeWindows() {
        windows.forEach(BrowserContext::close);
        windows.clear();
        List<String> found = List.copyOf(faults);
        faults.clear();
        assertThat(found).isEmpty();
    }

    @Override
    public void close() {
        broker.close();
    }
}
