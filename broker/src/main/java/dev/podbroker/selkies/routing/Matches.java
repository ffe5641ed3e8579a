package dev.podbroker.selkies.routing;

import static java.util.Objects.requireNonNull;

import dev.podbroker.identity.BrokerCookie;
import dev.podbroker.selkies.SelkiesSettings;
import dev.podbroker.settings.Addresses;
import dev.podbroker.settings.Routing;
import dev.podbroker.store.Json;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads which requests a rule is for. Whose they are is the gateway's business, so those conditions count as true. */
final class Matches {
    private Matches() {}

    /** A null host stands for the session's usual address. */
    record Match(@Nullable String host, String prefix) {}

    /**
     * Tells {@code remarks} of each entry that is left out.
     *
     * @param ownCookies from {@link #ownCookies}
     */
    static List<Match> of(
            JsonNode list, List<String> hosts, List<String> ownCookies, Scope scope, Consumer<String> remarks) {
        if (!list.isArray() && !list.isMissingNode() && !list.isNull()) {
            throw new UnservedException("match must be a list of conditions");
        }
        List<JsonNode> entries = list.isEmpty() ? List.of(Json.object()) : Values.items(list);
        Set<Match> matches = new LinkedHashSet<>();
        for (JsonNode entry : entries) {
            try {
                matches.addAll(ofEntry(entry, hosts, ownCookies, scope));
            } catch (UnservedException e) {
                remarks.accept(requireNonNull(e.getMessage()));
            }
        }
        return List.copyOf(matches);
    }

    /** The texts by which a cookie's pattern shows that it picks this session, and not some feature of the app. */
    static List<String> ownCookies(JsonNode virtualService, Scope scope) {
        String user =
                virtualService.at("/metadata/annotations/app.broker~1user").asString("");
        return Stream.of(BrokerCookie.nameForApp(scope.app()), scope.cookieValue(), user)
                .filter(text -> !text.isEmpty())
                .toList();
    }

    private static List<Match> ofEntry(JsonNode entry, List<String> hosts, List<String> ownCookies, Scope scope) {
        UnservedException.requireOnly(entry, "match.", "name", "uri", "authority", "headers");
        UnservedException.requireOnly(entry.path("uri"), "match.uri.", "prefix");
        UnservedException.requireOnly(entry.path("authority"), "match.authority.", "exact");
        entry.path("headers")
                .properties()
                .forEach(header -> requireOwnerCheck(header.getKey(), header.getValue(), ownCookies, scope));
        String prefix =
                entry.hasNonNull("uri") ? Values.path(entry.at("/uri/prefix").asString(""), "match.uri.prefix") : "/";
        if (prefix.startsWith("/_broker/") || prefix.contains("?")) {
            throw new UnservedException("no request for an app has a path that begins with " + prefix);
        }
        return hostsOf(entry, hosts).stream()
                .map(host -> on(host, prefix, scope))
                .toList();
    }

    private static void requireOwnerCheck(String header, JsonNode condition, List<String> ownCookies, Scope scope) {
        boolean identity = header.equalsIgnoreCase(scope.settings().authHeader())
                || header.equalsIgnoreCase(SelkiesSettings.USUAL_AUTH_HEADER);
        boolean cookie = header.equalsIgnoreCase("cookie")
                && Values.textsByName(condition).values().stream()
                        .anyMatch(text -> ownCookies.stream().anyMatch(text::contains));
        if (!identity && !cookie) {
            throw new UnservedException(
                    "match.headers." + header + " is not supported, unless it tests for the session's cookie or user");
        }
    }

    private static List<String> hostsOf(JsonNode entry, List<String> hosts) {
        if (hosts.isEmpty()) {
            throw new UnservedException("hosts is empty");
        }
        if (!entry.hasNonNull("authority")) {
            return hosts;
        }
        String exact = nameOf(entry.at("/authority/exact").asString(""));
        boolean listed = hosts.stream()
                .map(Matches::nameOf)
                .anyMatch(host -> host.startsWith("*") ? exact.endsWith(host.substring(1)) : exact.equals(host));
        if (!listed) {
            throw new UnservedException("match.authority names " + exact + ", which is not among hosts");
        }
        return List.of(exact);
    }

    private static Match on(String host, String prefix, Scope scope) {
        String name = nameOf(host);
        if (name.equals("*") || name.equals(nameOf(scope.settings().domain()))) {
            boolean reached =
                    prefix.startsWith(scope.basePath()) || scope.basePath().startsWith(prefix);
            if (!reached && scope.routing() == Routing.PATH) {
                throw new UnservedException(
                        prefix + " lies outside " + scope.basePath() + ", which needs host routing");
            }
            return new Match(null, prefix);
        }
        if (!Addresses.isHostName(name)) {
            throw new UnservedException("the host '" + name + "' is neither * nor an exact name");
        }
        return new Match(name, prefix);
    }

    private static String nameOf(String authority) {
        return authority.split(":", 2)[0].toLowerCase(Locale.ROOT);
    }
}
