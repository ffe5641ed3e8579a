package dev.podbroker.kubernetes;

import dev.podbroker.store.StoreException;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.Interceptor;
import java.net.URI;
import java.util.regex.Pattern;

/**
 * Until when this process may lead, by its own monotonic clock. As the client's interceptor, it stops every write to a
 * pod after that: a process that wakes from a pause runs its workers, and the client's retries, before any timer of its
 * own has told them that the world has moved on.
 */
final class Tenure implements Interceptor {
    /** The number of no term. */
    static final long NONE = 0;

    private static final Pattern POD = Pattern.compile(".*/api/v1/namespaces/[^/]+/pods(/[^/]+)?");

    private long terms;
    private long until = System.nanoTime();

    /** Takes a value of {@link System#nanoTime}. A term that has run out stays over, and the next one begins. */
    synchronized void extendTo(long deadline) {
        if (term() == NONE) {
            terms++;
        }
        until = deadline;
    }

    synchronized void end() {
        until = System.nanoTime();
    }

    synchronized long term() {
        return nanosLeft() > 0 ? terms : NONE;
    }

    synchronized long nanosLeft() {
        return until - System.nanoTime();
    }

    @Override
    public void before(BasicBuilder builder, HttpRequest request, RequestTags tags) {
        if (!request.method().equals("GET") && changesAPod(request.uri()) && term() == NONE) {
            throw new StoreException("This controller does not lead, and leaves pods alone.", null);
        }
    }

    private static boolean changesAPod(URI uri) {
        return POD.matcher(uri.getRawPath()).matches()
                && (uri.getRawQuery() == null || !uri.getRawQuery().contains("dryRun="));
    }
}
