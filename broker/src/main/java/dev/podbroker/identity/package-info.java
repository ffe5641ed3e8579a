/** Who is calling: users, sign-in, and the keys behind cookies and pod secrets. */
@NullMarked
package dev.podbroker.identity;

import org.jspecify.annotations.NullMarked;
