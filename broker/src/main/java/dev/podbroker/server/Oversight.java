package dev.podbroker.server;

import dev.podbroker.store.Subscription;
import dev.podbroker.work.Work;
import java.util.function.Supplier;

/**
 * What watches the controller at work, and tells admins of it.
 *
 * @param work opens the controller's queues
 * @param lead begins to watch, for one term of leadership
 */
record Oversight(Work.Source work, Supplier<Subscription> lead) {}
