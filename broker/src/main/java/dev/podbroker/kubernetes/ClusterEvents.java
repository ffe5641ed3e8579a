package dev.podbroker.kubernetes;

import dev.podbroker.crds.BrokerAppConfig;
import dev.podbroker.crds.BrokerAppUserConfig;
import dev.podbroker.identity.Keys;
import dev.podbroker.identity.Subject;
import dev.podbroker.session.Notices;
import dev.podbroker.work.Errands;
import dev.podbroker.work.Work;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.EventSource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectReference;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes notices as Events, one at a time on a thread of its own. What exceeds a limit is counted, and left out. */
public final class ClusterEvents implements Notices {
    /** One object that flaps must not crowd out the others. */
    static final int MOST_PER_OBJECT = 25;

    /** Events are kept in etcd for an hour, so this bounds the room that ours take there. */
    private static final int MOST_IN_ALL = 5000;

    private static final Duration WINDOW = Duration.ofMinutes(5);
    private static final int LONGEST_MESSAGE = 1000;
    private static final Logger log = LoggerFactory.getLogger(ClusterEvents.class);

    private final KubernetesClient client;
    private final String namespace;
    private final Clock clock;
    private final Errands writer = new Errands("events", 1);
    private final LongAdder dropped = new LongAdder();
    private final AtomicBoolean failing = new AtomicBoolean();
    private final Map<String, Integer> postedByUid = new HashMap<>();
    private int posted;
    private Instant windowEnds = Instant.MIN;

    public ClusterEvents(KubernetesClient client, String namespace, Clock clock) {
        this.client = client;
        this.namespace = namespace;
        this.clock = clock;
    }

    @Override
    public void post(Notice notice) {
        Instant now = clock.instant();
        if (!admit(notice.object().getUid(), now)) {
            dropped.increment();
            return;
        }
        long due = System.nanoTime() + Work.CHORE_DELAY.toNanos();
        var unused = writer.run(() -> {
                    LockSupport.parkNanos(due - System.nanoTime());
                    return client.resource(eventOf(notice, now)).create();
                })
                .whenComplete((written, failure) -> note(failure));
    }

    @Override
    public long dropped() {
        return dropped.sum();
    }

    private synchronized boolean admit(String uid, Instant now) {
        if (!now.isBefore(windowEnds)) {
            windowEnds = now.plus(WINDOW);
            postedByUid.clear();
            posted = 0;
        }
        if (posted >= MOST_IN_ALL || postedByUid.getOrDefault(uid, 0) >= MOST_PER_OBJECT) {
            return false;
        }
        posted++;
        postedByUid.merge(uid, 1, Integer::sum);
        return true;
    }

    private void note(@Nullable Throwable failure) {
        boolean wasFailing = failing.getAndSet(failure != null);
        if (failure != null) {
            dropped.increment();
            if (!wasFailing) {
                log.warn("Events are being left out: {}", ApiErrors.describe(failure));
            }
        }
    }

    private Event eventOf(Notice notice, Instant now) {
        Class<?> kind = notice.subject() == Subject.APP ? BrokerAppConfig.class : BrokerAppUserConfig.class;
        ObjectReference object = new ObjectReference();
        object.setApiVersion(HasMetadata.getApiVersion(kind));
        object.setKind(HasMetadata.getKind(kind));
        object.setNamespace(namespace);
        object.setName(notice.object().getName());
        object.setUid(notice.object().getUid());

        String message = notice.cause().message();
        String time = now.truncatedTo(ChronoUnit.SECONDS).toString();
        Event event = new Event();
        event.setMetadata(Names.metadata(namespace, namespace, nameOf(object.getName(), now)));
        event.setInvolvedObject(object);
        event.setType(notice.warning() ? "Warning" : "Normal");
        event.setReason(notice.cause().reason());
        event.setMessage(
                message.codePoints().count() > LONGEST_MESSAGE
                        ? message.substring(0, message.offsetByCodePoints(0, LONGEST_MESSAGE)) + "…"
                        : message);
        event.setSource(new EventSource(Names.BROKER_NAME, null));
        event.setReportingComponent(Names.BROKER_NAME);
        event.setFirstTimestamp(time);
        event.setLastTimestamp(time);
        event.setCount(1);
        return event;
    }

    /** Its times are in whole seconds, so the name keeps the order. An object's own name may fill all the room. */
    private static String nameOf(String object, Instant now) {
        String start = object.substring(0, Math.min(object.length(), 200)).replaceFirst("[-.]+$", "");
        return start + "." + Long.toHexString(ChronoUnit.MICROS.between(Instant.EPOCH, now)) + Keys.randomHex(2);
    }
}
