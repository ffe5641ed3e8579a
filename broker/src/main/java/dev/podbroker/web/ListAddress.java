package dev.podbroker.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.springframework.web.server.ServerWebExchange;

/** The address of a list, whose query holds its filters, its order and its page. */
record ListAddress(String path, Map<String, String> query) {
    /** Leaves out what is blank. */
    static ListAddress of(ServerWebExchange exchange) {
        Map<String, String> query = new TreeMap<>();
        exchange.getRequest().getQueryParams().forEach((name, values) -> {
            String value = values.stream()
                    .filter(Objects::nonNull)
                    .collect(Collectors.joining(","))
                    .strip();
            if (!value.isEmpty()) {
                query.put(name, value);
            }
        });
        return new ListAddress(exchange.getRequest().getPath().value(), query);
    }

    /** For a list whose items a program may go on to stop, where a misspelt filter must not select them all. */
    ListAddress takingOnly(List<String> known) {
        for (String name : query.keySet()) {
            if (!known.contains(name)) {
                throw Failure.invalid(
                        "InvalidQuery",
                        name,
                        "There is no parameter named " + name + ". This route takes " + String.join(", ", known) + ".");
            }
        }
        return this;
    }

    /** Empty if it was not given. */
    public String get(String name) {
        return query.getOrDefault(name, "");
    }

    /** The address with one parameter changed, or removed if the value is empty. Any but the page begins the list anew. */
    public String with(String name, Object value) {
        Map<String, String> changed = new TreeMap<>(query);
        changed.remove("page");
        changed.put(name, value.toString());
        StringJoiner address = new StringJoiner("&", path + "?", "").setEmptyValue(path);
        changed.forEach((key, text) -> {
            if (!text.isEmpty()) {
                address.add(key + "=" + URLEncoder.encode(text, UTF_8));
            }
        });
        return address.toString();
    }
}
