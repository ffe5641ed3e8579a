/** Go 1.15's {@code text/template} with Sprig's functions, the language of Selkies' bundles. */
@NullMarked
package dev.podbroker.selkies.template;

import org.jspecify.annotations.NullMarked;
