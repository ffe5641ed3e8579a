/** What sessions have printed, and what has happened to them. */
@NullMarked
package dev.podbroker.logs;

import org.jspecify.annotations.NullMarked;
