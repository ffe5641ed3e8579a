/** The port through which the broker's own resources are read, watched and written. */
@NullMarked
package dev.podbroker.store;

import org.jspecify.annotations.NullMarked;
