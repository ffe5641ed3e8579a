package dev.podbroker.local;

import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The processes of one instance, for one thread at a time.
 *
 * <p>They are found in two ways, since each misses some: by descent, which is lost when a parent ends between two looks,
 * and by a variable that they inherit, which a program can drop.
 */
final class ProcessTree {
    static final String MARK = "BROKER_LOCAL_INSTANCE";

    private static final Logger log = LoggerFactory.getLogger(ProcessTree.class);
    private static final Duration LOOK_INTERVAL = Duration.ofMillis(50);

    /** What outlasts this many SIGKILLs, some 5 s, is stuck in the kernel or is another user's, and is left behind. */
    private static final int MOST_KILLS = 100;

    private final String uid;
    private final Instant since;
    private final Set<ProcessHandle> members;

    /** No member is older than {@code since}, which spares a look at most of the machine's processes. */
    ProcessTree(String uid, Instant since, Collection<ProcessHandle> known) {
        this.uid = uid;
        this.since = since;
        this.members = new LinkedHashSet<>(known);
    }

    /** Adds the descendants of the known processes, drops those that have ended, and returns all. */
    Set<ProcessHandle> look() {
        members.removeIf(member -> !member.isAlive());
        Set<ProcessHandle> descendants = new LinkedHashSet<>();
        for (ProcessHandle member : members) {
            if (!descendants.contains(member)) {
                member.descendants().forEach(descendants::add);
            }
        }
        members.addAll(descendants);
        members.removeIf(member -> !ProcessTable.running(member));
        return new LinkedHashSet<>(members);
    }

    /** Sends SIGTERM to all, and SIGKILL to what is left after {@code grace}. Returns whether all have ended. */
    boolean end(Duration grace) {
        long killAt = System.nanoTime() + grace.toNanos();
        Set<ProcessHandle> asked = Set.of();
        int kills = 0;
        // One search can miss a process that is just forking, or just changing its program.
        for (int emptySearches = 0; emptySearches < 2; LockSupport.parkNanos(LOOK_INTERVAL.toNanos())) {
            boolean overdue = System.nanoTime() - killAt >= 0;
            if (overdue && ++kills > MOST_KILLS) {
                log.warn("The processes {} cannot be ended", members);
                return false;
            }
            // What a program starts in order to clean up is spared for as long as the program waits for it.
            if (overdue || Collections.disjoint(asked, look())) {
                asked = search();
                asked.forEach(overdue ? ProcessHandle::destroyForcibly : ProcessHandle::destroy);
                emptySearches = asked.isEmpty() ? emptySearches + 1 : 0;
            }
        }
        return true;
    }

    private Set<ProcessHandle> search() {
        members.addAll(ProcessTable.marked(MARK + "=" + uid, since));
        return look();
    }
}
