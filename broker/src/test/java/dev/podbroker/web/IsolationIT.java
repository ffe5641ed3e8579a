package dev.podbroker.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.Page;
import dev.podbroker.identity.SignIn;
import dev.podbroker.testing.AuditLog;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What an app's scripts can do in their user's browser, under host routing. */
class IsolationIT {
    private static final String ADA = "ada@example.com";
    private static final String SECRET = "the other session's secret";

    private static SecureSite site;
    private static Page launcher;
    private static Page app;
    private static String other;

    @BeforeAll
    static void openTwoSessions(@TempDir Path folder) throws IOException {
        site = new SecureSite(folder);
        launcher = site.signIn(ADA);
        other = site.run(launcher, "other", SECRET);
        app = launcher.context().newPage();
        app.navigate(other);
        assertThat(app.content()).contains(SECRET);
        app.navigate(site.run(launcher, "", "an app"));
    }

    @AfterAll
    static void close() {
        site.close();
    }

    @Test
    void aScriptReadsAndChangesNothingInTheLauncherOrInAnotherSession() {
        String otherOrigin = other.replace("/page.html", "");
        List<String> answered = new CopyOnWriteArrayList<>();
        app.onResponse(response -> {
            if (response.ok()
                    && (response.url().startsWith(site.url) || response.url().startsWith(otherOrigin))) {
                answered.add(response.url());
            }
        });

        Object seen = app.evaluate("""
                async ([launcher, other]) => {
                  const seen = [];
                  const ask = (url, options) =>
                      fetch(url, {credentials: 'include', ...options}).then(reply => reply.text(), () => '');
                  const embed = (tag, properties) => new Promise(done => {
                    const element = Object.assign(document.createElement(tag), properties);
                    element.onload = element.onerror = () => done(element);
                    document.documentElement.append(element);
                  });
                  for (const url of [launcher + '/', launcher + '/api/v1/me', other + '/page.html', other + '/_broker/session']) {
                    seen.push(await ask(url), await ask(url, {mode: 'no-cors'}));
                    seen.push((await embed('iframe', {src: url})).contentDocument?.documentElement.textContent ?? '');
                    await embed('img', {src: url});
                    await embed('script', {src: url});
                  }
                  const changes = {
                    '/api/v1/tokens': '{"name": "stolen"}',
                    '/api/v1/sessions/notes/shares': '{"user": "eve@example.com"}',
                    '/_broker/sign-out': '',
                  };
                  for (const [path, body] of Object.entries(changes)) {
                    await ask(launcher + path, {method: 'POST', mode: 'no-cors', body});
                    await ask(launcher + path, {method: 'POST', mode: 'no-cors', body, referrerPolicy: 'no-referrer'});
                    await ask(path, {method: 'POST', body});
                  }
                  await ask(launcher + '/api/v1/sessions/notes?name=other', {method: 'DELETE'});
                  await ask(other + '/_broker/session', {method: 'DELETE'});
                  await new Promise(done => (new WebSocket(other.replace('https', 'wss')).onclose = done));
                  seen.push(document.cookie);
                  return seen.join('');
                }
                """, List.of(site.url, otherOrigin));
        Page popup = app.waitForPopup(() -> app.evaluate("""
                action => {
                  const form = Object.assign(document.createElement('form'), {action, method: 'post', target: '_blank'});
                  document.documentElement.append(form);
                  form.submit();
                }
                """, site.url + SignIn.SIGN_OUT_PATH));
        popup.getByText("ForeignOrigin").waitFor();

        assertThat(seen).isEqualTo("");
        assertThat(answered).isEmpty();
        assertThat(SecureSite.call(launcher, "GET", "/api/v1/me").path("user").asString(""))
                .isEqualTo(ADA);
        assertThat(SecureSite.call(launcher, "GET", "/api/v1/tokens").path("items"))
                .isEmpty();
        assertThat(SecureSite.call(launcher, "GET", "/api/v1/sessions/notes/shares")
                        .path("items"))
                .isEmpty();
        assertThat(SecureSite.call(launcher, "GET", "/api/v1/sessions/notes?name=other")
                        .path("phase")
                        .asString())
                .isEqualTo("Running");
        AuditLog.of(site.broker)
                .await(
                        "refusal",
                        "reason",
                        "ForeignOrigin",
                        "host",
                        URI.create(other).getHost());
    }

    @Test
    void anotherUsersCookieThatIsPlantedOnTheParentDomainChangesNobodysIdentity() {
        String eves = site.signIn("eve@example.com").context().cookies(site.url).stream()
                .filter(cookie -> cookie.name.equals("__Host-podbroker-user"))
                .findFirst()
                .orElseThrow()
                .value;

        app.evaluate("""
                ([domain, value]) => {
                  for (const purpose of ['user', 'session']) {
                    for (const start of ['__Host-', '__host-', '=__Host-', ' __Host-', '\\u2000__Host-', '\\u0085__Host-', '']) {
                      for (const path of ['/', '/api', '/_broker']) {
                        document.cookie = `${start}podbroker-${purpose}=${value}; Domain=${domain}; Path=${path}; Secure`;
                      }
                    }
                  }
                }
                """, List.of(SecureSite.DOMAIN, eves));

        await().atMost(Duration.ofMinutes(1))
                .pollInSameThread()
                .until(() -> launcher.context().cookies(site.url + "/_broker").stream()
                        .anyMatch(cookie -> cookie.name.equals("podbroker-session") && cookie.path.equals("/_broker")));
        assertThat(SecureSite.call(launcher, "GET", "/api/v1/me").path("user").asString(""))
                .isEqualTo(ADA);
        Page second = launcher.context().newPage();
        second.navigate(other);
        assertThat(second.content()).contains(SECRET);
        launcher.context().clearCookies(new BrowserContext.ClearCookiesOptions().setDomain("." + SecureSite.DOMAIN));
    }

    @Test
    void anAppsOwnDomainLeadsToTheVisitorsSessionWithNoFurtherSignIn() {
        Page page = launcher.context().newPage();

        page.navigate("https://notes.localhost:" + site.broker.port() + "/page.html");

        assertThat(page.content()).contains("an app");
    }
}
