/** The command line. Only {@code local} and {@code serve} start Spring. */
@NullMarked
package dev.podbroker.cli;

import org.jspecify.annotations.NullMarked;
