package dev.podbroker.channel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.podbroker.catalog.Cause;
import dev.podbroker.catalog.Refusal;
import dev.podbroker.catalog.RefusedException;
import dev.podbroker.identity.KeySource;
import dev.podbroker.identity.Keys;
import dev.podbroker.store.StoreException;
import dev.podbroker.testing.Client;
import dev.podbroker.testing.Prerequisites;
import io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;

/** A gateway's line and a controller's port, over real sockets. */
class ChannelTest {
    private static final String OLD = "o".repeat(32);
    private static final String NEW = "n".repeat(32);

    record Words(String text) {}

    private static final Operation<Words, Words> ECHO = new Operation<>("echo", Words.class, Words.class);
    private static final Operation<Words, Words> OTHER = new Operation<>("other", Words.class, Words.class);

    private final AtomicInteger handled = new AtomicInteger();
    private final Semaphore held = new Semaphore(0);
    private final List<AutoCloseable> open = new ArrayList<>();
    private volatile boolean ready = true;
    private final Desk desk = new Desk(List.of(ECHO.handledBy(this::echo), OTHER.handledBy(this::echo)), () -> ready);

    @AfterEach
    void close() throws Exception {
        held.release(1000);
        for (AutoCloseable each : open) {
            each.close();
        }
    }

    @Test
    void repliesAndRefusalsAreTheSameInOneProcessAndInTwo() {
        for (Channel channel : List.of(new Channel(desk), to(listen(OLD), OLD))) {
            String text = "é😀\n".repeat(50_000);
            assertThat(channel.call(ECHO, new Words(text)).block()).isEqualTo(new Words(text));
            assertThat(refusal(channel, "refuse"))
                    .isEqualTo(new Refusal(Refusal.Kind.INVALID, new Cause("No", "Not that."), "text"));
            assertThat(refusal(channel, "store").cause())
                    .satisfies(cause -> assertThat(cause.reason()).isEqualTo("StoreUnavailable"))
                    .satisfies(cause -> assertThat(cause.message()).doesNotContain("serviceaccount"));
            assertThat(reason(channel, "bug")).isEqualTo("ControllerError");
            assertThat(reason(channel, "overflow")).isEqualTo("ControllerError");
            assertThat(reason(channel, "vast")).isEqualTo("ReplyTooLarge");
            assertThat(reason(channel, "x".repeat(Channel.LARGEST_REQUEST))).isEqualTo("RequestTooLarge");
            assertThatThrownBy(() -> channel.call(new Operation<>("newer", Words.class, Words.class), new Words(""))
                            .block())
                    .hasMessageContaining("older release");
        }
    }

    @Test
    void theTwoAgreeWhileTheyShareAnyKeyAndNotOtherwise() {
        assertThat(to(listen(OLD), NEW, OLD).call(ECHO, new Words("a")).block()).isNotNull();
        assertThat(to(listen(NEW, OLD), OLD).call(ECHO, new Words("b")).block()).isNotNull();

        assertThat(reason(to(listen(NEW), OLD), "c")).isEqualTo("NoController");
        assertThat(handled).hasValue(2);
    }

    @Test
    void aCallCountsOnceAndOnlyAsItWasSigned() {
        int port = listen(OLD);
        String body = "{\"text\": \"a\"}";
        Supplier<Envelope> fresh = () -> Envelope.around("echo", body, Instant.now());
        Envelope call = fresh.get();

        assertThat(post(port, "echo", call, call, body)).startsWith("200");
        assertThat(post(port, "echo", call, call, body)).isEqualTo("401 it has been made before");
        assertThat(post(port, "echo", fresh.get(), call, body)).contains("401", "not signed");
        Envelope other = fresh.get();
        assertThat(post(port, "purge", other, other, body)).contains("401", "not signed");
        assertThat(post(port, "echo", other, other, "{\"text\": \"b\"}")).contains("401", "its body");
        for (int seconds : List.of(-90, 90)) {
            Envelope untimely = Envelope.around("echo", body, Instant.now().plusSeconds(seconds));
            assertThat(post(port, "echo", untimely, untimely, body)).contains("401", "its time");
        }
        assertThat(new Client(port).send("POST", "/calls/echo", body).status()).isEqualTo(401);
        assertThat(handled).hasValue(1);
    }

    @Test
    void anAnswerThatIsNotSignedIsNoAnswer() {
        DisposableServer other = HttpServer.create()
                .host("127.0.0.1")
                .handle((request, response) -> response.sendString(Mono.just(Answer.of(new Words("made up")))))
                .bindNow();
        open.add(other::disposeNow);

        assertThat(reason(to(other.port(), OLD), "a")).isEqualTo("NoController");
    }

    @Test
    void aControllerThatIsAbsentStartingOrSlowGives503() {
        assertThat(refusal(to(Prerequisites.freePort(), OLD), "a").kind().status())
                .isEqualTo(503);
        assertThat(refusal(new Channel(RemoteLine.none()), "a").cause().message())
                .contains("broker.channel.url");
        assertThat(reason(new Channel(desk, Duration.ofMillis(50)), "hold")).isEqualTo("ControllerTimeout");

        ready = false;
        assertThat(reason(new Channel(desk), "a")).isEqualTo("NoController");
        assertThat(reason(to(listen(OLD), OLD), "a")).isEqualTo("NoController");
    }

    @Test
    void aCallBeyondEitherLimitIsToldAtOnceAndTheRestAndOtherOperationsAreAnswered() {
        Map<Channel, Integer> limits =
                Map.of(new Channel(desk), Desk.MOST_CALLS, to(listen(OLD), OLD), RemoteLine.MOST_CALLS);
        limits.forEach((channel, most) -> {
            List<CompletableFuture<Words>> calls = IntStream.range(0, most)
                    .mapToObj(i -> channel.call(ECHO, new Words("hold")).toFuture())
                    .toList();

            assertThat(reason(channel, "a")).isEqualTo("ControllerBusy");
            assertThat(channel.call(OTHER, new Words("b")).block()).isEqualTo(new Words("b"));

            held.release(most);
            calls.forEach(CompletableFuture::join);
            assertThat(channel.call(ECHO, new Words("a")).block()).isNotNull();
        });
    }

    private Words echo(Words words) {
        handled.incrementAndGet();
        if (words.text().equals("hold")) {
            held.acquireUninterruptibly();
        }
        return switch (words.text()) {
            case "refuse" ->
                throw new RefusedException(new Refusal(Refusal.Kind.INVALID, new Cause("No", "Not that."), "text"));
            case "store" -> throw new StoreException("serviceaccount may not", null);
            case "bug" -> throw new IllegalStateException("a bug");
            case "overflow" -> throw new StackOverflowError();
            case "vast" -> new Words("x".repeat(Channel.LARGEST_REPLY));
            default -> words;
        };
    }

    private int listen(String... keys) {
        ChannelPort port = new ChannelPort(
                new InetSocketAddress(NetUtil.LOCALHOST4, 0), desk, keys(keys), () -> ready, Clock.systemUTC());
        open.add(port);
        return port.port();
    }

    private Channel to(int port, String... keys) {
        RemoteLine line = new RemoteLine(URI.create("http://127.0.0.1:" + port), keys(keys), Clock.systemUTC());
        open.add(line);
        return new Channel(line);
    }

    private static KeySource keys(String... signing) {
        Keys keys = Keys.parse(Map.of("signing-keys", String.join("\n", signing), "instance-key", OLD));
        return () -> keys;
    }

    private static String post(int port, String operation, Envelope sent, Envelope signed, String body) {
        return new Client(port)
                .with(Envelope.HEADER, sent.header())
                .with(Envelope.SIGNATURE, Envelope.signatures(keys(OLD)).sign(signed.asCall()))
                .send("POST", Envelope.PATH + operation, body)
                .toString();
    }

    private static Refusal refusal(Channel channel, String text) {
        return catchThrowableOfType(
                        RefusedException.class,
                        () -> channel.call(ECHO, new Words(text)).block())
                .refusal();
    }

    private static String reason(Channel channel, String text) {
        return refusal(channel, text).cause().reason();
    }
}
