package dev.podbroker.local;

import dev.podbroker.catalog.AppRules;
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
import dev.podbroker.store.Json;
import dev.podbroker.store.StoreException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;

/** The logs of local mode: a running program's output, and the end of each session's last run. */
final class ProcessLogs implements LogSource {
    private static final String CONTAINER = "app";
    private static final Logger log = LoggerFactory.getLogger(ProcessLogs.class);

    private final DataFolder data;
    private final Function<Instance, Optional<OutputLog>> outputs;
    private final KeySource keys;
    private final LocalEvents events;

    ProcessLogs(DataFolder data, Function<Instance, Optional<OutputLog>> outputs, KeySource keys, LocalEvents events) {
        this.data = data;
        this.outputs = outputs;
        this.keys = keys;
        this.events = events;
    }

    @Override
    public Optional<SessionLog> live(Instance instance, LogQuery query) {
        List<String> containers = List.of(query.containerAmong(List.of(CONTAINER)));
        try {
            OutputLog output = outputs.apply(instance).orElse(null);
            return output == null
                    ? Optional.empty()
                    : Optional.of(read(instance, output, query).answer(SessionLog.Source.LIVE, containers, query));
        } catch (NoSuchFileException e) {
            return Optional.empty(); // A warm instance's file goes with it.
        } catch (IOException e) {
            throw new StoreException(
                    "The log of " + instance.sessionId() + " cannot be read: " + FileFaults.describe(e), e);
        }
    }

    @Override
    public Optional<SavedLog> saved(Session session) {
        if (!AppRules.isName(session.key().app())) {
            return Optional.empty(); // A session's file may name anything, and the id becomes a path.
        }
        Path file = data.savedLog(session.id());
        try {
            return Optional.of(Json.parse(Files.readString(file), SavedLog.class));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException | JacksonException e) {
            throw new StoreException(file + " cannot be read: " + FileFaults.describe(e), e);
        }
    }

    @Override
    public List<SessionEvent> events(Session session, @Nullable Instance instance) {
        return events.of(session);
    }

    /** For an instance that has ended. Its secret cannot be worked out later, so it is masked now. */
    void save(Instance instance, OutputLog output) {
        try {
            Printed end = read(instance, output, LogQuery.last(LogQuery.MOST_LINES));
            DurableFiles.write(
                    data.savedLog(instance.sessionId()),
                    Json.text(new SavedLog(
                            instance.stamp().user(), instance.stamp().run(), List.of(end))));
        } catch (IOException e) {
            log.warn("The log of {} is not kept: {}", instance.sessionId(), FileFaults.describe(e));
        }
    }

    private Printed read(Instance instance, OutputLog output, LogQuery query) throws IOException {
        String stream = Json.digest(instance.uid());
        Tail tail = new Tail(query.tail(), Tail.MOST_CHARACTERS, new Scrubber(List.of(instance.secret(keys.keys()))));
        boolean cut = output.read(query.after(stream), tail);
        return tail.printed(stream, CONTAINER, cut);
    }
}
