/** Puts the program together: settings in, a running Spring context out. */
@NullMarked
package dev.podbroker.server;

import org.jspecify.annotations.NullMarked;
