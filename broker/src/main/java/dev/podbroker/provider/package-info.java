/** Sign-in by an identity provider: OpenID Connect and Google's Identity-Aware Proxy, on Spring Security's parts. */
@NullMarked
package dev.podbroker.provider;

import org.jspecify.annotations.NullMarked;
