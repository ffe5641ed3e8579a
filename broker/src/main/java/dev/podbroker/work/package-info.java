/** The keyed work queue behind every reconciler. */
@NullMarked
package dev.podbroker.work;

import org.jspecify.annotations.NullMarked;
