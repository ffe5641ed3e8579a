package dev.podbroker.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podbroker.identity.User;
import java.net.URLEncoder;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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

    /** The parameter {@code user}, spelt as records have it if it is an address. */
    String user() {
        return User.parse(get("user")).map(User::address).orElse(get("user"));
    }

    /** Those that the parameter names, with commas between them, or all if it is not given. */
    <T> Set<T> someOf(String name, List<T> all, Function<T, String> word) {
        if (get(name).isEmpty()) {
            return Set.copyOf(all);
        }
        return Stream.of(get(name).split(",", -1))
                .map(given -> all.stream()
                        .filter(each -> word.apply(each).equalsIgnoreCase(given.strip()))
                        .findFirst()
                        .orElseThrow(() ->
                                notOneOf(name, given, all.stream().map(word).toList())))
                .collect(Collectors.toSet());
    }

    /** What the parameter {@code sort} names, whichever way round it is asked for. */
    <T> T order(Map<String, T> orders, String usual) {
        T order = orders.get(query.getOrDefault("sort", usual).substring(isReversed() ? 1 : 0));
        if (order == null) {
            throw notOneOf("sort", get("sort"), orders.keySet());
        }
        return order;
    }

    boolean isReversed() {
        return get("sort").startsWith("-");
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

    private static Failure notOneOf(String name, String given, Collection<String> known) {
        return Failure.invalid(
                "InvalidQuery", name, name + " must be one of " + String.join(", ", known) + ", not '" + given + "'.");
    }
}
