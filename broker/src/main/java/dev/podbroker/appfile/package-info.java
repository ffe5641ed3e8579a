/** Reads app files as people save them, and says where each mistake is. */
@NullMarked
package dev.podbroker.appfile;

import org.jspecify.annotations.NullMarked;
