/** Apps: what they run, whether they are sound, who may use them and what users may choose. */
@NullMarked
package dev.podbroker.catalog;

import org.jspecify.annotations.NullMarked;
