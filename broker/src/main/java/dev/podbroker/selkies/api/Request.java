package dev.podbroker.selkies.api;

import dev.podbroker.facade.Facade;
import dev.podbroker.identity.BrokerCookie;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A call, with its target taken apart as {@code /<root>/<app>/<rest>}. A trailing slash makes no difference.
 *
 * @param app empty if the path ends before it, as is {@code rest}
 */
record Request(Facade.Call call, String root, String app, String rest, Map<String, List<String>> query) {

    static Request of(Facade.Call call) {
        QueryStringDecoder target =
                QueryStringDecoder.builder().semicolonIsNormalChar(true).build(call.uri());
        String[] parts = (target.rawPath() + "///").split("/", 4);
        int end = parts[3].length();
        while (end > 0 && parts[3].charAt(end - 1) == '/') {
            end--;
        }
        try {
            return new Request(call, parts[1], parts[2], parts[3].substring(0, end), target.parameters());
        } catch (IllegalArgumentException e) {
            throw new ApiException(400, "the query is not properly percent-encoded");
        }
    }

    String method() {
        return call.method();
    }

    void requireGet() {
        if (!method().equals("GET")) {
            throw ApiException.allowOnly("GET");
        }
    }

    Optional<String> param(String name) {
        return query.getOrDefault(name, List.of()).stream().findFirst();
    }

    /** What the call gives as the app's cookie, in a header or else in the query. */
    Optional<String> cookie() {
        String name = BrokerCookie.nameForApp(app);
        return call.cookies().stream()
                .flatMap(line -> Arrays.stream(line.split(";", -1)))
                .map(String::strip)
                .filter(pair -> pair.startsWith(name + "="))
                .map(pair -> pair.substring(name.length() + 1))
                .findFirst()
                .or(() -> param(name));
    }
}
