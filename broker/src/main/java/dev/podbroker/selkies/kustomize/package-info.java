/** The part of kustomize 3.5.4 that Selkies' bundles rely on, as pure functions over JSON trees. */
@NullMarked
package dev.podbroker.selkies.kustomize;

import org.jspecify.annotations.NullMarked;
