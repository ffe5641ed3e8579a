/** Brings a Selkies installation's users and sessions over: one reading, a pure plan, and writes that delete nothing. */
@NullMarked
package dev.podbroker.selkies.migrate;

import org.jspecify.annotations.NullMarked;
