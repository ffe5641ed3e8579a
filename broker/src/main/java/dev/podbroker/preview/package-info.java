/** What an app would run as, worked out with no cluster: for {@code validate}, {@code render} and the editor. */
@NullMarked
package dev.podbroker.preview;

import org.jspecify.annotations.NullMarked;
