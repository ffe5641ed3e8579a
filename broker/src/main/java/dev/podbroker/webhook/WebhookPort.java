package dev.podbroker.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podbroker.certs.Certificates;
import dev.podbroker.settings.SettingsException;
import dev.podbroker.store.Json;
import dev.podbroker.work.Errands;
import dev.podbroker.work.SidePort;
import io.netty.channel.Channel;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.util.concurrent.GlobalEventExecutor;
import java.io.ByteArrayOutputStream;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Mono;
import reactor.netty.http.server.HttpServer;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Listens for the API server. A caller is not identified: it learns only what {@code validate} would tell it. */
public final class WebhookPort implements AutoCloseable {
    /** The API server refuses an underscore in the path of a Service, so that has to be this one. */
    static final String PATH = "/validate";

    /** Where the broker's routes usually are. A configuration that gives a URL can name it. */
    static final String USUAL_PATH = "/_broker" + PATH;

    /** A review holds the object twice, and the API server takes 3 MiB. Beyond it, the answer is 413. */
    static final int LARGEST_BODY = 7 << 20;

    /** Of all the bodies in hand. Beyond it, the answer is 503. */
    private static final long MOST_BYTES = 32L << 20;

    /** A connection beyond it is closed at once. */
    private static final int MOST_CONNECTIONS = 512;

    /** The longest that an API server can be set to wait. */
    private static final Duration LONGEST_CALL = Duration.ofSeconds(30);

    /** Above the API server's 90 s, or a call could meet a connection just as we close it. */
    private static final Duration LONGEST_IDLE = Duration.ofMinutes(2);

    private static final Logger log = LoggerFactory.getLogger(WebhookPort.class);

    private final AppReview review;
    private final Certificates certificates;
    private final Errands reviewers = new Errands("review", 2);
    private final Semaphore places = new Semaphore(MOST_CONNECTIONS);
    private final AtomicLong bytesInHand = new AtomicLong();
    private final SidePort server;

    private record Reply(HttpResponseStatus status, String body) {
        boolean ok() {
            return status.equals(HttpResponseStatus.OK);
        }
    }

    private static final class Refused extends RuntimeException {
        private final transient Reply reply;

        Refused(HttpResponseStatus status, String why) {
            super(why, null, false, false);
            this.reply = new Reply(status, why);
        }
    }

    /**
     * Returns once it listens. It closes the certificates that it is given.
     *
     * @throws SettingsException if the port cannot be had
     */
    public WebhookPort(InetSocketAddress address, Certificates certificates, AppReview review) {
        this.review = review;
        this.certificates = certificates;
        try {
            this.server = new SidePort(
                    "webhook",
                    address,
                    "broker.webhook.port",
                    HttpServer.create()
                            .idleTimeout(LONGEST_IDLE)
                            .channelGroup(new DefaultChannelGroup(
                                    GlobalEventExecutor.INSTANCE)) // So that closing waits for calls.
                            .doOnChannelInit((observer, channel, remote) -> admit(channel))
                            .handle((request, response) -> answer(request).flatMap(reply -> send(reply, response))));
        } catch (SettingsException e) {
            certificates.close();
            throw e;
        }
        reviewers.execute(review::warmUp);
    }

    public int port() {
        return server.port();
    }

    @Override
    public void close() {
        try {
            server.close();
        } catch (IllegalStateException e) {
            log.warn("The webhook stops with calls unanswered");
        }
        certificates.close();
    }

    private void admit(Channel channel) {
        if (places.tryAcquire()) {
            var unused = channel.closeFuture().addListener(closed -> places.release());
            certificates.secure(channel);
        } else {
            var unused = channel.close();
        }
    }

    private Mono<Reply> answer(HttpServerRequest request) {
        String path = new QueryStringDecoder(request.uri()).rawPath();
        if (!path.equals(PATH) && !path.equals(USUAL_PATH)) {
            return Mono.just(new Reply(HttpResponseStatus.NOT_FOUND, "Only " + PATH + " is served here."));
        }
        if (!request.method().equals(HttpMethod.POST)) {
            return Mono.just(new Reply(HttpResponseStatus.METHOD_NOT_ALLOWED, "POST an AdmissionReview."));
        }
        AtomicLong size = new AtomicLong();
        return request.receive()
                .asByteArray()
                .collect(ByteArrayOutputStream::new, (body, part) -> {
                    count(size, part.length);
                    body.writeBytes(part);
                })
                .flatMap(body -> Mono.fromFuture(reviewers.run(() -> judge(body.toString(UTF_8)))))
                .timeout(LONGEST_CALL)
                .doFinally(signal -> bytesInHand.addAndGet(-size.getAndSet(0)))
                .onErrorResume(failure -> Mono.just(explain(failure)));
    }

    private void count(AtomicLong size, int more) {
        long all = bytesInHand.addAndGet(more);
        if (size.addAndGet(more) > LARGEST_BODY) {
            throw new Refused(HttpResponseStatus.REQUEST_ENTITY_TOO_LARGE, "The body is larger than 7 MiB.");
        }
        if (all > MOST_BYTES) {
            throw new Refused(HttpResponseStatus.SERVICE_UNAVAILABLE, "Too many large reviews are in hand.");
        }
    }

    private Reply judge(String body) {
        JsonNode parsed;
        try {
            parsed = Json.parse(body, JsonNode.class);
        } catch (JacksonException e) {
            return new Reply(HttpResponseStatus.BAD_REQUEST, "The body is not JSON.");
        }
        return AppReview.isReview(parsed)
                ? new Reply(HttpResponseStatus.OK, Json.text(review.answer(parsed)))
                : new Reply(HttpResponseStatus.BAD_REQUEST, "The body is not an AdmissionReview with a request.");
    }

    /** A fault of ours is no verdict on the app, so it is left to the configuration's failurePolicy. */
    private static Reply explain(Throwable failure) {
        if (failure instanceof Refused refused) {
            return refused.reply;
        }
        if (failure instanceof TimeoutException) {
            return new Reply(HttpResponseStatus.REQUEST_TIMEOUT, "The call took too long.");
        }
        log.warn("A review failed", failure);
        return new Reply(HttpResponseStatus.INTERNAL_SERVER_ERROR, "The review failed. The controller's log says why.");
    }

    private static Mono<Void> send(Reply reply, HttpServerResponse response) {
        return response.status(reply.status())
                .keepAlive(reply.ok())
                .header(HttpHeaderNames.CONTENT_TYPE, reply.ok() ? "application/json" : "text/plain; charset=utf-8")
                .sendString(Mono.just(reply.body()), UTF_8)
                .then();
    }
}
