/** Selkies' HTTP API, answered from the caches and carried out through the same wishes as our own. */
@NullMarked
package dev.podbroker.selkies.api;

import org.jspecify.annotations.NullMarked;
