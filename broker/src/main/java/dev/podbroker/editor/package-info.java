/** Registering and editing apps from the console: who may, what is refused, and the port that stores their text. */
@NullMarked
package dev.podbroker.editor;

import org.jspecify.annotations.NullMarked;
