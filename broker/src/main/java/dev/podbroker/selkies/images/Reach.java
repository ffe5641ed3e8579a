package dev.podbroker.selkies.images;

import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.URI;
import java.util.List;

/**
 * Where the listing of one repository may connect. A registry names further addresses, in redirects, links and
 * challenges, and a user may have named the registry.
 *
 * @param vouched whether an admin has named the registry
 */
record Reach(String registry, boolean vouched, List<String> plainHttp) {
    URI root() {
        return URI.create((isPlain() ? "http://" : "https://") + registry + "/");
    }

    /** Refuses a URL before its host is looked up. */
    void check(URI url) {
        if (url.getHost() == null || url.getRawUserInfo() != null || url.getPort() > 0xFFFF) {
            throw new RegistryException("the registry's address, or one that it names, is not a usable URL");
        }
        boolean plainAllowed = plainHttp.contains(url.getRawAuthority()) || (isLocal() && isLoopback(url.getHost()));
        if (!"https".equals(url.getScheme()) && !("http".equals(url.getScheme()) && plainAllowed)) {
            throw new RegistryException("the registry names " + url.getHost() + " without HTTPS");
        }
    }

    /** Refuses what the host has turned out to be. Clouds keep their credentials at link-local addresses. */
    void check(URI url, InetAddress address) {
        if (address.isLinkLocalAddress() || address.isAnyLocalAddress() || address.isMulticastAddress()) {
            throw new RegistryException(url.getHost() + " has a link-local or reserved address, which is never called");
        }
        boolean loopbackAllowed = (vouched || plainHttp.contains(registry))
                && (isLocal() || url.getHost().equals(host()));
        if (address.isLoopbackAddress() && !loopbackAllowed) {
            throw new RegistryException(url.getHost() + " is the broker's own machine, and no app's registry");
        }
    }

    private boolean isPlain() {
        return plainHttp.contains(registry) || isLocal();
    }

    private boolean isLocal() {
        return isLoopback(host());
    }

    private String host() {
        return registry.split(":", 2)[0];
    }

    private static boolean isLoopback(String host) {
        return host.equals("localhost") || (host.startsWith("127.") && NetUtil.isValidIpV4Address(host));
    }
}
