package dev.podbroker.session;

import dev.podbroker.store.Subscription;
import java.util.List;
import java.util.function.Consumer;

/**
 * The instances that wait in warm pools, for the controller alone. {@link Workloads#start} starts one from a {@link
 * Launch#spare}. Reads come from memory, and writes block and show by the time they return.
 */
public interface Spares {
    /** Of every app. A spare leaves this list no sooner than {@link Instances} shows it as its session's. */
    List<Instance> all();

    /** Announces the app of every spare that appears, changes or goes. The watcher must not block. */
    Subscription watch(Consumer<String> changedApp);

    /**
     * Gives a spare to a session, by compare-and-set: of all who try, one succeeds.
     *
     * @param claimed the spare as it is to be, from {@link Instance#claimedBy}
     * @return false if it has been claimed already, or no longer runs
     */
    boolean claim(Instance claimed);

    /** Begins to end the spare, unless it has been claimed. */
    void discard(Instance spare);
}
