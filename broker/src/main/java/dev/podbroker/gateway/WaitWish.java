package dev.podbroker.gateway;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.podbroker.identity.SignIn;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.util.AsciiString;
import java.time.Duration;
import java.util.Optional;

/** Whether a request asks to be held until its session runs, and for how long. */
final class WaitWish {
    /** For a bearer token with no stated wait. */
    static final Duration USUAL = Duration.ofMinutes(2);

    static final Duration LONGEST = Duration.ofMinutes(5);

    private static final AsciiString PREFER = AsciiString.cached("prefer");
    private static final Pattern WAIT = Pattern.compile("(?i)(?:^|,)\\s*wait\\s*=\\s*\"?0*(\\d+)\"?\\s*(?:$|[,;])");

    private WaitWish() {}

    static Optional<Duration> of(HttpRequest request) {
        if (Fetches.isUnattended(request)) {
            return Optional.empty();
        }
        Matcher wait = WAIT.matcher(String.join(",", request.headers().getAll(PREFER)));
        if (wait.find()) {
            String seconds = wait.group(1);
            return Optional.of(
                    seconds.length() > 9 || Long.parseLong(seconds) > LONGEST.toSeconds()
                            ? LONGEST
                            : Duration.ofSeconds(Long.parseLong(seconds)));
        }
        // A sign-in proxy or an app's own script may put a token on every poll of a forgotten tab.
        boolean bearer = !Fetches.isBrowsers(request)
                && SignIn.bearerToken(request.headers()).isPresent();
        return bearer ? Optional.of(USUAL) : Optional.empty();
    }
}
