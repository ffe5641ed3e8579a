/** What one user may hold and cause on a gateway, so that nobody can use it up for the others. */
@NullMarked
package dev.podbroker.quota;

import org.jspecify.annotations.NullMarked;
