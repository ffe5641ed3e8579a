package dev.podbroker.gateway;

import static java.util.Objects.requireNonNull;

import io.netty.handler.codec.http.HttpHeaders;
import io.netty.util.AsciiString;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The proxies whose forwarding headers are believed. */
final class TrustedProxies {
    private static final AsciiString FORWARDED_FOR = AsciiString.cached("x-forwarded-for");
    private static final AsciiString FORWARDED_PROTO = AsciiString.cached("x-forwarded-proto");
    /** More than any real chain has. It bounds the work that one header can cause. */
    private static final int MOST_HOPS = 16;

    private final List<Range> ranges;

    /** Takes well-formed ranges, such as {@code 10.0.0.0/8}. */
    TrustedProxies(List<String> ranges) {
        this.ranges = ranges.stream().map(Range::new).toList();
    }

    boolean include(InetAddress address) {
        byte[] bytes = address.getAddress();
        for (Range range : ranges) {
            if (range.contains(bytes)) {
                return true;
            }
        }
        return false;
    }

    /**
     * Who sent a request that came from this trusted proxy. Each proxy appends the address that it saw, so the header is
     * read from the right, for as long as its writer is trusted. Whatever is left of that, the client wrote itself.
     */
    InetAddress clientBehind(InetAddress proxy, HttpHeaders request) {
        List<String> lines = request.getAll(FORWARDED_FOR);
        String hops = lines.size() == 1 ? lines.get(0) : String.join(",", lines);
        InetAddress client = proxy;
        int end = hops.length();
        for (int hop = 0; hop < MOST_HOPS && end > 0; hop++) {
            int comma = hops.lastIndexOf(',', end - 1);
            InetAddress named = parse(hops.substring(comma + 1, end).trim());
            if (named == null) {
                break;
            }
            client = named;
            if (!include(named)) {
                break;
            }
            end = comma;
        }
        return client;
    }

    /** Whether a trusted proxy says that it has ended TLS for this request. */
    boolean endedTls(InetAddress peer, HttpHeaders request) {
        return include(peer) && request.contains(FORWARDED_PROTO, "https", true);
    }

    /** Never asks DNS. Some proxies add a port. */
    private static @Nullable InetAddress parse(String hop) {
        String address = hop;
        int colon = hop.indexOf(':');
        if (hop.startsWith("[")) {
            address = hop.substring(1, Math.max(1, hop.indexOf(']')));
        } else if (colon >= 0 && colon == hop.lastIndexOf(':')) {
            address = hop.substring(0, colon);
        }
        byte[] bytes = NetUtil.createByteArrayFromIpAddressString(address);
        try {
            return bytes == null ? null : InetAddress.getByAddress(bytes);
        } catch (UnknownHostException wrongLength) {
            return null;
        }
    }

    private static final class Range {
        private final byte[] network;
        private final int prefix;

        Range(String text) {
            int slash = text.indexOf('/');
            network = requireNonNull(NetUtil.createByteArrayFromIpAddressString(text.substring(0, slash)));
            prefix = Integer.parseInt(text.substring(slash + 1));
        }

        boolean contains(byte[] address) {
            if (address.length != network.length) {
                return false;
            }
            int at = Arrays.mismatch(address, network);
            return at < 0 || at * Byte.SIZE + Integer.numberOfLeadingZeros((address[at] ^ network[at]) << 24) >= prefix;
        }
    }
}
