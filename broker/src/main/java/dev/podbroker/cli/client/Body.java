package dev.podbroker.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** A reply's body, read with a limit on time and size. The JDK's client limits neither once the headers are in. */
final class Body implements Flow.Subscriber<List<ByteBuffer>>, AutoCloseable {
    /** Of a whole reply, or of one event. Well above 5,000 lines of a log. */
    static final int LARGEST = 32 * 1024 * 1024;

    private record Arrival(
            List<ByteBuffer> bytes, boolean last, @Nullable Throwable failure) {}

    /** One piece is asked for at a time, and the end may follow it. */
    private final BlockingQueue<Arrival> arrivals = new ArrayBlockingQueue<>(2);

    private final CompletableFuture<Flow.Subscription> subscription = new CompletableFuture<>();
    private final Deque<ByteBuffer> unread = new ArrayDeque<>();
    private final ByteArrayOutputStream text = new ByteArrayOutputStream();
    private boolean ended;

    /** Null at the end, where an unfinished line is dropped. After a time-out, the next call carries on. */
    @Nullable
    String line(Deadline deadline) throws IOException, TimeoutException {
        return readTo('\n', deadline) ? taken() : null;
    }

    String rest(Deadline deadline) throws IOException, TimeoutException {
        readTo(Integer.MIN_VALUE, deadline);
        return taken();
    }

    private String taken() {
        String taken = text.toString(UTF_8);
        text.reset();
        return taken;
    }

    private boolean readTo(int mark, Deadline deadline) throws IOException, TimeoutException {
        while (!unread.isEmpty() || !ended) {
            ByteBuffer bytes = unread.peek();
            if (bytes == null) {
                await(deadline.left());
            } else if (!bytes.hasRemaining()) {
                unread.remove();
            } else {
                byte next = bytes.get();
                if (next == mark) {
                    return true;
                }
                if (text.size() == LARGEST) {
                    throw tooLarge();
                }
                text.write(next);
            }
        }
        return false;
    }

    static ClientException tooLarge() {
        return new ClientException(Exit.ERROR, "ReplyTooLarge", "The reply exceeds " + (LARGEST >> 20) + " MiB.");
    }

    private void await(Duration patience) throws IOException, TimeoutException {
        Arrival arrival;
        try {
            arrival = patience.isZero() ? null : arrivals.poll(patience.toMillis() + 1, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            throw ClientException.interrupted();
        }
        if (arrival == null) {
            throw new TimeoutException();
        }
        ended = arrival.last();
        if (arrival.failure() != null) {
            throw new IOException(arrival.failure());
        }
        unread.addAll(arrival.bytes());
        subscription.join().request(1);
    }

    @Override
    public void onSubscribe(Flow.Subscription given) {
        subscription.complete(given);
        given.request(1);
    }

    @Override
    public void onNext(List<ByteBuffer> bytes) {
        arrivals.add(new Arrival(bytes, false, null));
    }

    @Override
    public void onError(Throwable failure) {
        arrivals.add(new Arrival(List.of(), true, failure));
    }

    @Override
    public void onComplete() {
        arrivals.add(new Arrival(List.of(), true, null));
    }

    @Override
    public void close() {
        var unused = subscription.thenAccept(Flow.Subscription::cancel);
    }
}
