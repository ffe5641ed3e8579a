/** Runs bundles on the cluster: applies what they render, records it, and removes it again. */
@NullMarked
package dev.podbroker.selkies.cluster;

import org.jspecify.annotations.NullMarked;
