package dev.podbroker.selkies.images;

import dev.podbroker.store.Json;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.URI;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;

/** Registries that exist only as a table. Nothing is looked up, and no socket is opened. */
final class PaperRegistries implements Transport {
    /** Each as its URL, and its authorization if it had one. */
    final List<String> requests = new CopyOnWriteArrayList<>();

    private final Map<String, Function<String, Reply>> byPrefix =
            new ConcurrentSkipListMap<>(Comparator.reverseOrder());
    private final Map<String, String> addresses = new ConcurrentHashMap<>();

    static Reply reply(int status, String body, String... header) {
        HttpHeaders headers = new DefaultHttpHeaders();
        return new Reply(status, header.length == 0 ? headers : headers.add(header[0], header[1]), body);
    }

    static Reply tags(String... tags) {
        return reply(200, Json.text(Map.of("tags", tags)));
    }

    void answer(String prefix, Reply reply) {
        answerBy(prefix, authorization -> reply);
    }

    /** The longest prefix of a URL decides. */
    void answerBy(String prefix, Function<String, Reply> byAuthorization) {
        byPrefix.put(prefix, byAuthorization);
    }

    void place(String host, String address) {
        addresses.put(host, address);
    }

    @Override
    public InetAddress resolve(String host) {
        InetAddress literal = NetUtil.createInetAddressFromIpAddressString(host);
        return literal != null
                ? literal
                : NetUtil.createInetAddressFromIpAddressString(addresses.getOrDefault(host, "192.0.2.1"));
    }

    @Override
    public Reply get(URI url, InetAddress address, String authorization) {
        requests.add(url + (authorization == null ? "" : " " + authorization));
        return byPrefix.entrySet().stream()
                .filter(entry -> url.toString().startsWith(entry.getKey()))
                .findFirst()
                .orElseThrow(() -> new RegistryException(url.getHost() + " cannot be reached"))
                .getValue()
                .apply(authorization);
    }
}
