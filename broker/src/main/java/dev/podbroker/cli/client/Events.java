package dev.podbroker.cli.client;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Server-sent events. A stream that breaks is opened again, since gateways are replaced while others serve on. */
final class Events implements AutoCloseable {
    /** Three of the broker's keep-alives. */
    private static final Duration LONGEST_SILENCE = Duration.ofSeconds(45);

    /** Long enough for a gateway to restart. After that, the last error ends the command. */
    private static final Duration LONGEST_OUTAGE = Duration.ofMinutes(1);

    private static final Duration PAUSE = Duration.ofSeconds(1);

    /**
     * One event.
     *
     * @param first whether it is the first since the stream was opened
     */
    record Event(String type, JsonNode data, boolean first) {}

    private final Api api;
    private final Supplier<String> target;
    private final Consumer<String> remarks;
    private final StringBuilder data = new StringBuilder();
    private String type = "";
    private boolean first;
    private boolean outageTold;
    private @Nullable Body body;
    private @Nullable Deadline outage;

    /** The target is asked for at each opening, so that it can say where to resume. */
    Events(Api api, Supplier<String> target, Consumer<String> remarks) {
        this.api = api;
        this.target = target;
        this.remarks = remarks;
    }

    /** Null once the deadline has passed. */
    @Nullable
    Event next(Deadline deadline) {
        while (!deadline.passed()) {
            try {
                Event event = read(deadline);
                if (event != null) {
                    return event;
                }
            } catch (IOException | TimeoutException e) {
                recover(api.unreachable(e), deadline);
            } catch (ClientException e) {
                recover(e, deadline);
            }
        }
        return null;
    }

    /** Takes in one line, and returns the event that it completes. */
    private @Nullable Event read(Deadline deadline) throws IOException, TimeoutException {
        if (body == null) {
            data.setLength(0);
            type = "";
            first = true;
            body = api.stream(target.get(), deadline);
        }
        String line = body.line(deadline.orWithin(LONGEST_SILENCE));
        if (line == null) {
            throw new IOException("it ended the stream");
        }
        outage = null;
        if (line.startsWith("data:")) {
            if (data.length() + line.length() > Body.LARGEST) {
                throw Body.tooLarge();
            }
            data.append(line, "data:".length(), line.length()).append('\n');
        } else if (line.startsWith("event:")) {
            type = line.substring("event:".length()).strip();
        } else if (line.isBlank() && !data.isEmpty()) {
            Event event = new Event(type, api.object(data.toString()), first);
            data.setLength(0);
            type = "";
            first = false;
            return event;
        }
        return null;
    }

    private void recover(ClientException failure, Deadline deadline) {
        if (failure.exit != Exit.UNAVAILABLE || !api.hasAnswered() || (outage != null && outage.passed())) {
            throw failure;
        }
        if (deadline.passed()) {
            return;
        }
        // A stream that merely ends is routine. One that cannot be opened again is worth a word.
        if (body == null && !outageTold) {
            outageTold = true;
            remarks.accept("podbroker: " + failure.getMessage() + " Trying again for a minute.");
        }
        close();
        if (outage == null) {
            outageTold = false;
            outage = Deadline.in(LONGEST_OUTAGE);
        }
        try {
            Thread.sleep(deadline.orWithin(PAUSE).left().toMillis());
        } catch (InterruptedException e) {
            throw ClientException.interrupted();
        }
    }

    /** A later {@link #next} opens the stream anew. */
    @Override
    public void close() {
        if (body != null) {
            body.close();
            body = null;
        }
    }
}
