/** The audit log: who did what, one line of JSON an event. */
@NullMarked
package dev.podbroker.audit;

import org.jspecify.annotations.NullMarked;
