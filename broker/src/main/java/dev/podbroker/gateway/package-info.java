/** The front door: it decides where each request goes, and relays app traffic without entering WebFlux. */
@NullMarked
package dev.podbroker.gateway;

import org.jspecify.annotations.NullMarked;
