package dev.podbroker.gateway;

import dev.podbroker.settings.Addresses;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.util.NetUtil;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The host that a request was sent to.
 *
 * @param header as it was sent, port included
 * @param name in lower case, without the port
 */
record Authority(String header, String name, String scheme) {

    /** Null unless there is exactly one well-formed Host header. */
    static @Nullable Authority of(HttpHeaders request, Addresses addresses) {
        List<String> hosts = request.getAll(HttpHeaderNames.HOST);
        if (hosts.size() != 1) {
            return null;
        }
        String header = hosts.get(0);
        int colon = header.indexOf(':', header.lastIndexOf(']') + 1);
        for (int i = colon + 1; colon >= 0 && i < header.length(); i++) {
            if (header.charAt(i) < '0' || header.charAt(i) > '9') {
                return null;
            }
        }
        String name = (colon < 0 ? header : header.substring(0, colon)).toLowerCase(Locale.ROOT);
        return isWellFormed(name) ? new Authority(header, name, addresses.schemeOf(name)) : null;
    }

    /** The name goes into redirects, where a slash or an at sign would make a browser read another host in it. */
    private static boolean isWellFormed(String name) {
        if (name.startsWith("[")) {
            return name.endsWith("]") && name.indexOf('%') < 0 && NetUtil.isValidIpV6Address(name);
        }
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            if ((c < 'a' || c > 'z') && (c < '0' || c > '9') && c != '.' && c != '-' && c != '_') {
                return false;
            }
        }
        return true;
    }
}
