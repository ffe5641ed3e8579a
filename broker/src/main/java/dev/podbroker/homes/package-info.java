/** Everybody's homes as admins see them, and their purge. */
@NullMarked
package dev.podbroker.homes;

import org.jspecify.annotations.NullMarked;
