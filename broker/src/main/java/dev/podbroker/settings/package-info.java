/** The {@code broker.*} settings, checked once at start, and the public addresses that follow from them. */
@NullMarked
package dev.podbroker.settings;

import org.jspecify.annotations.NullMarked;
