package dev.podbroker.install;

import java.net.URI;

/**
 * What a release of the broker needs and brings. A test holds these against the build's and the chart's versions.
 *
 * @param certManagerSha256 of the manifest at {@code certManagerUrl}
 */
record Release(
        Version version, Version leastKubernetes, Version certManager, URI certManagerUrl, String certManagerSha256) {

    static final Release CURRENT = new Release(
            new Version(0, 1, 0),
            new Version(1, 30, 0),
            new Version(1, 21, 1),
            URI.create("https://github.com/cert-manager/cert-manager/releases/download/v1.21.1/cert-manager.yaml"),
            // As other projects that pin this file record it. See docs/upgrading.md.
            "5f6a499b8c1857d57f560f536e0dcc830914b45c420899fe7ad0692c8624e408");
}
