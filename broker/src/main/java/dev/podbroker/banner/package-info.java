/** The message that admins show at the top of the broker's pages. */
@NullMarked
package dev.podbroker.banner;

import org.jspecify.annotations.NullMarked;
