/** The certificates with which a gateway ends TLS: read from files or Secrets, checked, renewed and picked by name. */
@NullMarked
package dev.podbroker.certs;

import org.jspecify.annotations.NullMarked;
