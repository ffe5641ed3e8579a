/** Turns a Selkies app and its bundles into the objects that Selkies would apply. Nothing here does I/O. */
@NullMarked
package dev.podbroker.selkies.bundle;

import org.jspecify.annotations.NullMarked;
