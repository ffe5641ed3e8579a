/** How a gateway has a controller do what takes more rights than its own. */
@NullMarked
package dev.podbroker.channel;

import org.jspecify.annotations.NullMarked;
