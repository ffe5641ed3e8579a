package dev.podbroker.kubernetes;

import dev.podbroker.catalog.Refusal;
import dev.podbroker.catalog.RefusedException;
import dev.podbroker.identity.KeySource;
import dev.podbroker.logs.LogQuery;
import dev.podbroker.logs.LogSource;
import dev.podbroker.logs.Printed;
import dev.podbroker.logs.SavedLog;
import dev.podbroker.logs.Scrubber;
import dev.podbroker.logs.SessionEvent;
import dev.podbroker.logs.SessionLog;
import dev.podbroker.logs.Tail;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Session;
import dev.podbroker.store.StoreException;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.utils.URLUtils;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the logs of an instance's pods, and keeps the end of them when it has failed. */
final class PodLogs implements LogSource {
    /** Of one container in one call. It is held whole, and users decide how long their lines are. */
    private static final int MOST_BYTES_READ = 4 * 1024 * 1024;

    private static final int SAVED_CONTAINERS = 4;
    private static final int SAVED_LINES = 500;
    private static final int SAVED_CHARACTERS = 32 * 1024;
    private static final Duration LONGEST_READ = Duration.ofSeconds(10);

    /** A failed pod is removed only after its log is saved, so a node that is silent must not hold that up for long. */
    private static final Duration LONGEST_SAVE = Duration.ofSeconds(3);

    private static final Logger log = LoggerFactory.getLogger(PodLogs.class);

    private final KubernetesClient client;
    private final Supplier<Optional<Extension>> extension;
    private final KeySource keys;
    private final SavedLogs saved;
    private final SessionEvents events;

    PodLogs(KubernetesClient client, String broker, Supplier<Optional<Extension>> extension, KeySource keys) {
        this.client = client;
        this.extension = extension;
        this.keys = keys;
        this.saved = new SavedLogs(client, broker);
        this.events = new SessionEvents(client, broker);
    }

    @Override
    public Optional<SessionLog> live(Instance instance, LogQuery query) {
        List<PodContainer> all = PodContainer.of(podsOf(instance));
        if (all.isEmpty()) {
            return Optional.empty();
        }
        List<String> names = all.stream().map(PodContainer::title).toList();
        PodContainer chosen = all.get(names.indexOf(query.containerAmong(names)));
        return read(instance, chosen, query, Tail.MOST_CHARACTERS, LONGEST_READ)
                .map(printed -> printed.answer(SessionLog.Source.LIVE, names, query));
    }

    @Override
    public Optional<SavedLog> saved(Session session) {
        return saved.of(session);
    }

    @Override
    public List<SessionEvent> events(Session session, @Nullable Instance instance) {
        return events.of(session, instance == null ? List.of() : podsOf(instance));
    }

    /** Never fails, since the pod must go all the same. */
    void save(Session session, Instance instance) {
        try {
            List<Printed> ends = PodContainer.of(podsOf(instance)).stream()
                    .filter(PodContainer::hasRun)
                    .limit(SAVED_CONTAINERS)
                    .flatMap(each ->
                            read(instance, each, LogQuery.last(SAVED_LINES), SAVED_CHARACTERS, LONGEST_SAVE).stream())
                    .toList();
            if (!ends.isEmpty()) {
                saved.put(
                        session,
                        new SavedLog(instance.stamp().user(), instance.stamp().run(), ends));
            }
        } catch (StoreException | RefusedException e) {
            log.warn("The log of {} is not kept: {}", session.id(), e.getMessage());
        }
    }

    private List<Pod> podsOf(Instance instance) {
        if (instance.routes() != null) {
            return extension.get().map(other -> other.podsOf(instance)).orElse(List.of());
        }
        return ApiErrors.call(
                instance.name(),
                () -> Stream.ofNullable(client.pods()
                                .inNamespace(Names.namespace(instance))
                                .withName(instance.name())
                                .get())
                        .filter(pod -> pod.getMetadata().getUid().equals(instance.uid()))
                        .toList());
    }

    /** Empty if the pod has gone. */
    private Optional<Printed> read(
            Instance instance, PodContainer container, LogQuery query, int mostCharacters, Duration patience) {
        Tail tail = new Tail(query.tail(), mostCharacters, scrubberOf(instance));
        String stream = container.stream();
        if (container.hasRun()) {
            // One line more than is wanted tells whether any were left out.
            HttpResponse<String> response = fetch(container.logPath(query.tail() + 1, query.after(stream)), patience);
            if (response.code() == HttpURLConnection.HTTP_NOT_FOUND || isCleared(response)) {
                return Optional.empty();
            }
            if (!response.isSuccessful()) {
                throw unreadable(response);
            }
            StampedLines.read(response.body(), tail);
        }
        return Optional.of(tail.printed(stream, container.title(), false));
    }

    /** How a kubelet answers for a pod that it is tearing down. */
    private static boolean isCleared(HttpResponse<String> response) {
        return response.code() == HttpURLConnection.HTTP_BAD_REQUEST
                || (response.isSuccessful() && response.body().startsWith("unable to retrieve container logs"));
    }

    private static RuntimeException unreadable(HttpResponse<String> response) {
        return response.code() == HttpURLConnection.HTTP_FORBIDDEN
                ? new RefusedException(new Refusal(
                        Refusal.Kind.UNAVAILABLE,
                        "LogsNotPermitted",
                        "The controller may not read logs. An admin should give it the right to get pods/log."))
                : new StoreException("A log cannot be read: " + response.code() + " " + response.body(), null);
    }

    /** Not through fabric8's own call, which waits without a limit and takes every refusal for an empty log. */
    private HttpResponse<String> fetch(String path, Duration patience) {
        HttpRequest request = client.getHttpClient()
                .newHttpRequestBuilder()
                .uri(URLUtils.join(client.getMasterUrl().toString(), path) + "&limitBytes=" + MOST_BYTES_READ)
                .timeout(patience.toMillis(), TimeUnit.MILLISECONDS)
                .build();
        CompletableFuture<HttpResponse<String>> reply = client.getHttpClient().sendAsync(request, String.class);
        try {
            return reply.get(patience.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException | TimeoutException e) {
            reply.cancel(true);
            throw new StoreException("A log cannot be read: " + ApiErrors.describe(e), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new StoreException("The reading of a log was interrupted", e);
        }
    }

    private Scrubber scrubberOf(Instance instance) {
        return new Scrubber(secretsOf(instance));
    }

    List<String> secretsOf(Instance instance) {
        return Stream.concat(
                        Stream.of(instance.secret(keys.keys())),
                        extension.get().stream().flatMap(other -> other.secretsOf(instance).stream()))
                .toList();
    }
}
