/** The port by which another product's HTTP API is served beside ours, to users and to pods. */
@NullMarked
package dev.podbroker.facade;

import org.jspecify.annotations.NullMarked;
