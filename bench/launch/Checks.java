package launch;

import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.concurrent.Callable;

/** A wrong reply, or a wait without end, ends the run. */
final class Checks {
    static final int WAIT_SECONDS = 60;
    static final Duration REPLY_LIMIT = Duration.ofSeconds(WAIT_SECONDS + 5);

    private Checks() {}

    static void require(boolean holds, String otherwise) throws IOException {
        if (!holds) {
            throw new IOException(otherwise);
        }
    }

    static String send(HttpClient client, HttpRequest request, int status) throws IOException, InterruptedException {
        HttpResponse<String> reply = client.send(request, BodyHandlers.ofString());
        require(reply.statusCode() == status, request + " got status " + reply.statusCode() + ": " + reply.body());
        return reply.body();
    }

    /** For what is not timed. */
    static void await(String what, Callable<Boolean> condition) throws Exception {
        await(what, 50, condition);
    }

    static void await(String what, int pauseMillis, Callable<Boolean> condition) throws Exception {
        long began = System.nanoTime();
        while (!condition.call()) {
            require(inTime(began), "waited " + WAIT_SECONDS + " s for " + what);
            Thread.sleep(pauseMillis);
        }
    }

    static boolean inTime(long began) {
        return Duration.ofNanos(System.nanoTime() - began).toSeconds() < WAIT_SECONDS;
    }
}
