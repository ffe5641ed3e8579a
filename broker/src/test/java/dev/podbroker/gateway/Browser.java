package dev.podbroker.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.stream.Stream;

/** Plays a browser's part in the hand-off, for a broker with {@code --auth header}. */
final class Browser {
    private static final String PAGE = "Accept: text/html";

    private Browser() {}

    /** The Cookie line that signs a user in at this address. The headers are those that the launcher sees. */
    static String cookieFor(Rig rig, String url, String... signedIn) throws IOException {
        Message begun = rig.get(url, PAGE);
        Message vouched = rig.get(begun.header("Location"), signedIn);
        assertThat(vouched.status()).as(vouched.body()).isEqualTo(302);
        return rig.get(vouched.header("Location"), begun.cookie()).cookie();
    }

    static Scripted.Call openWebSocket(Scripted session, String url, String... credentials) throws IOException {
        return session.call(Rig.request(
                        "GET",
                        url,
                        Stream.concat(Stream.of(credentials), Stream.of(Scripted.UPGRADE))
                                .toArray(String[]::new)))
                .upgraded();
    }

    /** Waits for the close frame, past any keep-alive. */
    static Frame lastFrame(Scripted.Call call) throws IOException {
        return Frame.nextBesidesPings(call.client());
    }

    static void assertCarries(Scripted.Call call) throws IOException {
        call.app().send(Frame.data("still here").fromApp());
        assertThat(lastFrame(call)).isEqualTo(Frame.data("still here"));
    }
}
