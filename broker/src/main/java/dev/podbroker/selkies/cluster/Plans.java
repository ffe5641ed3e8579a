package dev.podbroker.selkies.cluster;

import static java.util.Objects.requireNonNullElse;

import com.google.re2j.Pattern;
import dev.podbroker.catalog.ShutdownHooks;
import dev.podbroker.crds.AppSpec;
import dev.podbroker.selkies.routing.Rule;
import dev.podbroker.selkies.routing.Translation;
import dev.podbroker.session.Launch;
import java.util.List;
import java.util.stream.Stream;

/** Writes down what a launch has come to. It reads no clock and calls nothing. */
final class Plans {
    private Plans() {}

    /**
     * The plan of a run.
     *
     * @param objects the session's own, lasting ones included
     */
    static Run.Plan of(
            Renders.Draft draft,
            List<Placed> objects,
            List<String> kinds,
            Translation routing,
            Run.Identity identity,
            boolean adopted) {
        AppSpec spec = draft.app().spec();
        String id = draft.key().id();
        return new Run.Plan(
                id,
                draft.rendered().namespace(),
                draft.launch().stamp(new Launch.Place("", mainPort(draft, routing.rules()), null, "", "")),
                Renders.isPool(draft.app()) ? null : requireNonNullElse(spec.serviceName, ""),
                identity,
                objects.stream()
                        .filter(each -> goesWithRun(each, id))
                        .map(Placed::ref)
                        .toList(),
                kinds,
                routing,
                Hooks.of(spec),
                ShutdownHooks.of(spec).limit().toSeconds(),
                adopted);
    }

    static List<String> kinds(String annotation) {
        return Stream.of(annotation.split(",", -1))
                .map(String::strip)
                .filter(kind -> !kind.isEmpty())
                .toList();
    }

    private static boolean goesWithRun(Placed placed, String sessionId) {
        boolean home = placed.ref().kind().equals("PersistentVolumeClaim")
                && Marks.isMadeFromTemplate(placed.ref().name(), sessionId);
        return !home && !Marks.isKept(placed.object());
    }

    /** Only messages show it, since requests follow the routes. 0 if the bundle does not tell. */
    private static int mainPort(Renders.Draft draft, List<Rule> rules) {
        String link = "/" + draft.app().name() + "/";
        String port = rules.stream()
                .filter(rule -> rule.host() == null && link.startsWith(rule.prefix()))
                .map(Rule::port)
                .findFirst()
                .orElse("");
        int number = Pattern.matches("[0-9]{1,5}", port)
                ? Integer.parseInt(port)
                : draft.rendered().own().stream()
                        .flatMap(object -> object.findParents("containerPort").stream())
                        .filter(each -> each.path("name").asString("").equals(port))
                        .mapToInt(each -> each.path("containerPort").asInt(0))
                        .findFirst()
                        .orElse(0);
        return number >= 0 && number <= 65535 ? number : 0;
    }
}
