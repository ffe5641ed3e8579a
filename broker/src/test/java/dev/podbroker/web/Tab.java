package dev.podbroker.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import dev.podbroker.testing.Browsers;
import dev.podbroker.testing.Client;
import dev.podbroker.testing.LocalBroker;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** A browser tab that is signed in to a broker, and that fails its test if a page breaks its own policy or throws. */
final class Tab implements AutoCloseable {
    private final BrowserContext context;
    private final List<String> faults = new CopyOnWriteArrayList<>();
    final Page page;

    /** Calls the API as the same user. */
    final Client api;

    Tab(LocalBroker broker) {
        this(
                Browsers.open(),
                broker.signInLink(),
                broker.client()
                        .with("Authorization", "Bearer " + broker.signInLink().split("token=", 2)[1]));
    }

    /** For a broker behind a proxy that names its users. */
    Tab(LocalBroker broker, String user) {
        this(
                Browsers.open(new Browser.NewContextOptions().setExtraHTTPHeaders(Map.of("X-Forwarded-Email", user))),
                broker.url(),
                broker.client().as(user));
    }

    private Tab(BrowserContext context, String url, Client api) {
        this.context = context;
        this.api = api;
        page = context.newPage();
        page.onPageError(faults::add);
        page.onConsoleMessage(message -> {
            if (message.text().contains("Content Security Policy")) {
                faults.add(message.text());
            }
        });
        page.navigate(url);
    }

    Locator card(String app) {
        return page.locator("[data-app=" + app + "]");
    }

    Locator awaitCard(String app, String phase) {
        page.locator("[data-app=" + app + "][data-phase=" + phase + "]").waitFor();
        return card(app);
    }

    Locator awaitProgress(String phase) {
        page.locator("#progress[data-phase=" + phase + "]").waitFor();
        return page.locator("#progress");
    }

    static Locator button(Locator within, String name) {
        return within.getByRole(
                AriaRole.BUTTON, new Locator.GetByRoleOptions().setName(name).setExact(true));
    }

    static Locator link(Locator within, String name) {
        return within.getByRole(
                AriaRole.LINK, new Locator.GetByRoleOptions().setName(name).setExact(true));
    }

    @Override
    public void close() {
        context.close();
        assertThat(faults).isEmpty();
    }
}
