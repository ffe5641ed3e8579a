package dev.podbroker.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.Page;
import dev.podbroker.settings.Addresses;
import dev.podbroker.store.Json;
import dev.podbroker.testing.Browsers;
import dev.podbroker.testing.HomeApp;
import dev.podbroker.testing.IdentityProvider;
import dev.podbroker.testing.LocalBroker;
import dev.podbroker.testing.TestCa;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import tools.jackson.databind.JsonNode;

/** A broker as it is run in earnest: under HTTPS, with host routing and a provider. Its apps serve their homes. */
final class SecureSite implements AutoCloseable {
    static final String DOMAIN = "pb.localhost";

    final IdentityProvider provider = new IdentityProvider();
    final LocalBroker broker;
    final String url;
    private final List<BrowserContext> windows = new ArrayList<>();
    private final List<String> faults = new CopyOnWriteArrayList<>();

    SecureSite(Path folder) throws IOException {
        TestCa.Issued issued = TestCa.issue("apps." + DOMAIN, "*.s." + DOMAIN, "notes.localhost");
        Path pem = Files.writeString(folder.resolve("tls.pem"), issued.chain() + issued.key());
        List<String> settings = new ArrayList<>(IdentityProvider.settings(provider.port()));
        settings.addAll(List.of(
                "--broker.auth=oidc",
                "--broker.admin=admin@example.com",
                "--broker.url=https://apps." + DOMAIN + ":${broker.port}",
                "--broker.session-domain=s." + DOMAIN,
                "--broker.tls.files[0].certificate=" + pem,
                "--broker.tls.files[0].key=" + pem));
        broker = new LocalBroker(folder, settings.toArray(String[]::new));
        url = broker.bean(Addresses.class).launcherOrigin();
        broker.putApp("notes", HomeApp.spec() + "displayName: Notes\ndomains: [notes.localhost]");
    }

    /** A new browser, at the launcher. */
    Page signIn(String address, String... groups) {
        BrowserContext window = Browsers.open(new Browser.NewContextOptions().setIgnoreHTTPSErrors(true));
        windows.add(window);
        Page page = window.newPage();
        page.onPageError(faults::add);
        page.onConsoleMessage(message -> {
            if (message.text().contains("Content Security Policy") && page.url().startsWith(url)) {
                faults.add(message.text());
            }
        });
        page.navigate(url);
        IdentityProvider.submit(page, address, IdentityProvider.claims(address, "groups", List.of(groups)));
        page.waitForURL(url + "/");
        return page;
    }

    /** Starts a session whose page holds this text, and returns its address. */
    String run(Page launcher, String name, String text) throws IOException {
        JsonNode session = call(launcher, "PUT", "/api/v1/sessions/notes?wait=120s&name=" + name);
        assertThat(session.path("phase").asString("")).as("%s", session).isEqualTo("Running");
        Files.writeString(HomeApp.home(broker, session.path("id").asString()).resolve("page.html"), text);
        return URI.create(session.path("url").asString()).resolve("/page.html").toString();
    }

    static JsonNode call(Page page, String method, String path) {
        Object text = page.evaluate(
                "([method, path]) => fetch(path, {method}).then(reply => reply.text())", List.of(method, path));
        return Json.parse((String) text, JsonNode.class);
    }

    @Override
    public void close() {
        windows.forEach(BrowserContext::close);
        broker.close();
        provider.close();
        assertThat(faults).isEmpty();
    }
}
