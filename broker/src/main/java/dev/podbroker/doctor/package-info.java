/** Examines an installation from outside, with an admin's rights, and says how to mend it. It changes nothing. */
@NullMarked
package dev.podbroker.doctor;

import org.jspecify.annotations.NullMarked;
