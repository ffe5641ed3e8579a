/** Runs the apps of Selkies, the broker whose resources we use, and speaks its API. */
@NullMarked
package dev.podbroker.selkies;

import org.jspecify.annotations.NullMarked;
