package dev.podbroker.cluster;

import static dev.podbroker.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.Cookie;
import dev.podbroker.cluster.ClusterFixture.Person;
import dev.podbroker.settings.Routing;
import dev.podbroker.testing.Browsers;
import dev.podbroker.testing.Jar;
import dev.podbroker.testing.Prerequisites;
import java.net.URI;
import java.util.List;

/** The main job, in Chromium, on real pods. */
final class DesktopJourney {
    private static final String APP = "desktop";

    private final ClusterFixture on;
    private final Installation installation;
    private final SignInProxy front;

    DesktopJourney(ClusterFixture on, SignInProxy front) {
        this.on = on;
        this.installation = on.installation;
        this.front = front;
    }

    void walk(Routing routing) {
        installation.cluster.loadDesktopImage();
        Person ada = on.person();
        Person bob = on.person();
        try (BrowserContext adas = signedIn(ada);
                BrowserContext bobs = signedIn(bob)) {
            Page page = adas.newPage();
            page.navigate(front.url());
            assertThat(card(page).count()).isZero();
            installation.apply(Commands.read(Prerequisites.checkout().resolve("apps/desktop/app.yaml")));

            launch(page);
            String adasUrl = page.url();
            type(page, "echo typed by $BROKER_USER > note.txt");
            awaitFile(ada, "note.txt", "typed by " + ada.address());
            String firstPod = on.podUid(ada, APP);

            page.navigate(front.url());
            card(page)
                    .getByRole(AriaRole.BUTTON, new Locator.GetByRoleOptions().setName("Stop"))
                    .click();
            page.locator("[data-app=desktop][data-phase=Stopped]").waitFor();
            assertThat(on.pod(ada, APP)).isNull();

            launch(page);
            assertThat(on.podUid(ada, APP)).isNotEqualTo(firstPod);
            type(page, "cat note.txt | tee seen-again.txt");
            awaitFile(ada, "seen-again.txt", "typed by " + ada.address());
            page.screenshot(
                    new Page.ScreenshotOptions().setPath(Jar.built().path().resolveSibling("desktop.png")));

            Page other = bobs.newPage();
            other.navigate(front.url());
            launch(other);
            type(other, "echo files: $(ls) > /tmp/list; mv /tmp/list .");
            awaitFile(bob, "list", "files:");
            assertThat(on.pod(bob, APP).getStatus().getPodIP())
                    .isNotEqualTo(on.pod(ada, APP).getStatus().getPodIP());

            if (routing == Routing.HOST) {
                assertThat(openSocket(other, other.url())).isEqualTo("open");
                assertThat(openSocket(other, adasUrl)).isEqualTo("refused");
                assertThat(other.navigate(adasUrl).status()).isEqualTo(403);
            } else {
                other.navigate(adasUrl); // The same link for everyone, which leads each to their own.
                other.locator("html.noVNC_connected").waitFor();
                type(other, "echo $BROKER_USER > whose");
                awaitFile(bob, "whose", bob.address());
            }
        }
    }

    private static Object openSocket(Page page, String sessionUrl) {
        return page.evaluate("""
                url => new Promise(done => {
                  const socket = new WebSocket(url);
                  socket.onopen = () => done('open');
                  socket.onerror = () => done('refused');
                })""", "ws://" + URI.create(sessionUrl).getAuthority() + "/websockify");
    }

    private BrowserContext signedIn(Person person) {
        BrowserContext context = Browsers.open(new Browser.NewContextOptions().setViewportSize(1100, 680));
        context.addCookies(List.of(new Cookie(SignInProxy.COOKIE, person.address()).setUrl(front.url())));
        return context;
    }

    private static Locator card(Page page) {
        return page.locator("[data-app=desktop]");
    }

    private static void launch(Page page) {
        card(page)
                .getByRole(AriaRole.BUTTON, new Locator.GetByRoleOptions().setName("Launch"))
                .click();
        page.locator("html.noVNC_connected").waitFor();
    }

    private static void type(Page page, String command) {
        page.locator("#noVNC_container canvas").click();
        page.keyboard().type(command);
        page.keyboard().press("Enter");
    }

    private void awaitFile(Person person, String file, String content) {
        eventually()
                .untilAsserted(() -> assertThat(installation
                                .kubectl(
                                        "exec",
                                        "-n",
                                        person.namespace(),
                                        person.sessionId(APP),
                                        "--",
                                        "cat",
                                        "/home/user/" + file)
                                .strip())
                        .isEqualTo(content));
    }
}
