/** The port on which a pod calls the broker about its own session, and about nothing else. */
@NullMarked
package dev.podbroker.podapi;

import org.jspecify.annotations.NullMarked;
