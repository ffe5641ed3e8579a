/** Sessions: their names, users' wishes, what is shown of them, and the port that runs their instances. */
@NullMarked
package dev.podbroker.session;

import org.jspecify.annotations.NullMarked;
