/** The commands that call a running broker's API as one of its users. */
@NullMarked
package dev.podbroker.cli.client;

import org.jspecify.annotations.NullMarked;
