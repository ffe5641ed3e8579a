/** Lists the tags of apps' images from their OCI registries, into the apps' status. */
@NullMarked
package dev.podbroker.selkies.images;

import org.jspecify.annotations.NullMarked;
