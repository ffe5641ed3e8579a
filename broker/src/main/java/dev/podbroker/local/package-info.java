/** Local mode's back end: apps from a folder, state in files, and sessions as child processes. */
@NullMarked
package dev.podbroker.local;

import org.jspecify.annotations.NullMarked;
