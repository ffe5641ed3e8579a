/** Certificates and the TLS profile: what listeners serve, and the service CA that issues them. No cluster is known here. */
@NullMarked
package dev.podbroker.certs;

import org.jspecify.annotations.NullMarked;
