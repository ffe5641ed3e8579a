/** The admission webhook, which refuses a bad app when it is applied. */
@NullMarked
package dev.podbroker.webhook;

import org.jspecify.annotations.NullMarked;
