/** The Kubernetes back end: informer caches, the objects of a session, and the calls that apply them. */
@NullMarked
package dev.podbroker.kubernetes;

import org.jspecify.annotations.NullMarked;
