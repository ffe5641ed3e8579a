/** What the broker tells Prometheus, and the port on which it does. No label names a user or a session. */
@NullMarked
package dev.podbroker.metrics;

import org.jspecify.annotations.NullMarked;
