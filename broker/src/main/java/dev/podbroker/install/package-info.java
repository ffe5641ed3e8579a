/** Prepares a cluster for the broker. */
@NullMarked
package dev.podbroker.install;

import org.jspecify.annotations.NullMarked;
