package dev.podbroker.selkies.routing;

import dev.podbroker.session.Route;
import dev.podbroker.store.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Translates the VirtualServices among a session's rendered objects. It is pure, and a bad rule spoils no other. */
public final class VirtualServices {
    /** Each request is tried against the rules in turn, and they are stored in the run's record. */
    private static final int MOST_RULES = 100;

    private static final String SHARED_GATEWAY = "pod-broker-gateway";

    private final Scope scope;
    private final Destinations destinations;
    private final List<Rule> rules = new ArrayList<>();
    private final List<String> unserved = new ArrayList<>();

    private VirtualServices(Scope scope, Destinations destinations) {
        this.scope = scope;
        this.destinations = destinations;
    }

    /**
     * The rules of one session.
     *
     * @param objects all that was rendered for it, as maps or JSON trees
     */
    public static Translation translate(List<?> objects, Scope scope) {
        List<JsonNode> trees = objects.stream().map(Json::tree).toList();
        VirtualServices translator =
                new VirtualServices(scope, new Destinations(ofKind(trees, "Service"), scope.namespace()));
        // One that is for a gateway of the app's own must not hide what the shared one serves.
        ofKind(trees, "VirtualService").stream()
                .sorted(Comparator.comparing(service -> !isOnSharedGateway(service)))
                .forEach(translator::readService);
        return new Translation(List.copyOf(translator.rules), List.copyOf(translator.unserved));
    }

    private void readService(JsonNode service) {
        String name = "VirtualService " + service.at("/metadata/name").asString("");
        JsonNode spec = service.path("spec");
        if (Values.texts(spec.path("gateways")).stream().allMatch("mesh"::equals)) {
            unserved.add(name + ": it names no gateway, and calls between pods do not pass the relay");
            return;
        }
        for (String field : spec.propertyNames()) {
            if (!Set.of("hosts", "gateways", "http", "exportTo").contains(field)) {
                unserved.add(name + ": " + field + " is not supported");
            }
        }
        List<String> hosts = Values.texts(spec.path("hosts"));
        List<String> ownCookies = Matches.ownCookies(service, scope);
        List<JsonNode> http = Values.items(spec.path("http"));
        for (int i = 0; i < http.size(); i++) {
            String place = name + ", http[" + i + "]: ";
            try {
                readRule(http.get(i), hosts, ownCookies, remark -> unserved.add(place + remark));
            } catch (UnservedException e) {
                unserved.add(place + e.getMessage());
            }
        }
    }

    private void readRule(JsonNode rule, List<String> hosts, List<String> ownCookies, Consumer<String> remarks) {
        UnservedException.requireOnly(
                rule,
                "",
                "name",
                "match",
                "rewrite",
                "route",
                "headers",
                "corsPolicy",
                "timeout",
                "retries",
                "websocketUpgrade");
        JsonNode destination = destinationOf(rule);
        List<Matches.Match> matches = Matches.of(rule.path("match"), hosts, ownCookies, scope, remarks);
        if (meansNotThisSession(destination, matches) || onlySetsTheCookie(rule, destination, hosts)) {
            return;
        }
        Destinations.Pods pods = destinations.resolve(destination);
        String rewrite = rewriteOf(rule.path("rewrite"));
        Route.Headers headers = RuleHeaders.of(rule, hosts, scope, remarks);
        if (rules.size() + matches.size() > MOST_RULES) {
            throw new UnservedException("a session may have " + MOST_RULES + " routes");
        }
        Stream.of("timeout", "retries").filter(rule::has).forEach(field -> remarks.accept(field + " has no effect"));
        matches.forEach(match ->
                rules.add(new Rule(match.host(), match.prefix(), rewrite, headers, pods.selector(), pods.port())));
    }

    /** The last resort of a gateway that all sessions shared. Here each session has rules of its own. */
    private static boolean meansNotThisSession(JsonNode destination, List<Matches.Match> matches) {
        return (destination.path("host").asString("") + ".").startsWith("pod-broker.")
                && matches.stream().allMatch(match -> match.prefix().equals("/"));
    }

    /** How a bundle signs a browser in on a further host. The hand-off has done that before any rule is tried. */
    private static boolean onlySetsTheCookie(JsonNode rule, JsonNode destination, List<String> hosts) {
        JsonNode set = rule.at("/headers/response/set");
        String host = destination.path("host").asString("");
        boolean toItself = hosts.contains(host)
                || Values.items(rule.path("match")).stream()
                        .anyMatch(match ->
                                match.at("/authority/exact").asString("").equals(host));
        return toItself && set.propertyNames().stream().anyMatch("set-cookie"::equalsIgnoreCase);
    }

    private static JsonNode destinationOf(JsonNode rule) {
        List<JsonNode> routes = Values.items(rule.path("route"));
        if (routes.size() != 1) {
            throw new UnservedException("route must have one destination, and has " + routes.size());
        }
        UnservedException.requireOnly(routes.get(0), "route[0].", "destination", "weight");
        return routes.get(0).path("destination");
    }

    private static @Nullable String rewriteOf(JsonNode rewrite) {
        UnservedException.requireOnly(rewrite, "rewrite.", "uri");
        String uri = rewrite.path("uri").asString("");
        return uri.isEmpty() ? null : Values.path(uri, "rewrite.uri");
    }

    private static boolean isOnSharedGateway(JsonNode service) {
        return Values.texts(service.at("/spec/gateways")).stream().anyMatch(name -> name.contains(SHARED_GATEWAY));
    }

    private static List<JsonNode> ofKind(List<JsonNode> objects, String kind) {
        return objects.stream()
                .filter(object -> object.path("kind").asString("").equals(kind))
                .toList();
    }
}
