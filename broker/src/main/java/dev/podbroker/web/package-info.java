/** The API and the pages: everything that the front door does not relay or answer itself. */
@NullMarked
package dev.podbroker.web;

import org.jspecify.annotations.NullMarked;
