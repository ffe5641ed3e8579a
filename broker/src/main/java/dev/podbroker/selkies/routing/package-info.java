/** Turns the VirtualServices of a bundle into routes that the relay serves, so that no mesh is needed. */
@NullMarked
package dev.podbroker.selkies.routing;

import org.jspecify.annotations.NullMarked;
