package dev.podbroker.selkies.cluster;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Cause;
import dev.podbroker.catalog.Choices;
import dev.podbroker.catalog.Problem;
import dev.podbroker.crds.AppSpec;
import dev.podbroker.kubernetes.ApiErrors;
import dev.podbroker.selkies.bundle.BundleCheck;
import dev.podbroker.selkies.bundle.Rendered;
import dev.podbroker.selkies.bundle.Stage;
import dev.podbroker.selkies.bundle.Surroundings;
import dev.podbroker.selkies.bundle.TemplateContext;
import dev.podbroker.selkies.bundle.Tenant;
import dev.podbroker.selkies.routing.Translation;
import dev.podbroker.session.StartException;
import dev.podbroker.store.Json;
import dev.podbroker.store.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Judges a bundle app before anyone clicks. Its bundles are rendered again only when they or the app change. */
public final class BundleChecks {
    /** What a dry render gave, and from what. */
    private record Verdict(List<?> inputs, @Nullable Cause fault, List<Sample> samples, List<String> unserved) {}

    private record Sample(String namespace, List<ObjectNode> lasting, List<ObjectNode> passing) {}

    private final Store store;
    private final Renders renders;
    private final Kinds kinds;
    private final Runs runs;
    private final Map<String, Verdict> verdicts = new ConcurrentHashMap<>();

    BundleChecks(Store store, Renders renders, Kinds kinds, Runs runs) {
        this.store = store;
        this.renders = renders;
        this.kinds = kinds;
        this.runs = runs;
        store.apps().watch(name -> {
            if (store.apps().get(name).isEmpty()) {
                verdicts.remove(name);
            }
        });
    }

    /** What is wrong with the fields that only bundles use. */
    public static List<Problem> problems(App app) {
        AppSpec spec = app.spec();
        List<Problem> problems = new ArrayList<>();
        if (Renders.isPool(app)) {
            requireSelector("spec.deployment.selector", BundlePods.selectorOf(app.name(), spec), problems);
        } else if (spec.serviceName == null || spec.serviceName.isEmpty()) {
            problems.add(new Problem("spec.serviceName", "is required, and names the bundle's StatefulSet"));
        }
        List<Run.Hook> hooks = Hooks.of(spec);
        for (int i = 0; i < hooks.size(); i++) {
            requireSelector(
                    "spec.shutdownHooks[" + i + "].selector", hooks.get(i).selector(), problems);
        }
        Stream.of("home", "podTemplate", "provides", "egress", "warmPool")
                .filter(Json.tree(spec)::has)
                .forEach(field -> problems.add(new Problem(
                        "spec." + field, "is for apps with a container; a bundle states that in its own objects")));
        return problems;
    }

    /** May block. */
    Optional<Cause> whyUnfit(App app) {
        return ApiErrors.call(app.name(), () -> {
            Verdict verdict = verdictOn(app);
            return verdict.fault() != null ? Optional.of(verdict.fault()) : whyRefused(app, verdict.samples());
        });
    }

    /** The rules that the relay does not follow: with the defaults, and with the options of the sessions that run. */
    Optional<Cause> whyPartlyServed(App app) {
        String rules = Stream.concat(
                        Stream.ofNullable(verdicts.get(app.name())).flatMap(verdict -> verdict.unserved().stream()),
                        runs.all().stream()
                                .filter(run -> run.app().equals(app.name()))
                                .flatMap(run -> unprefixed(run.plan().routing(), run.sessionId())))
                .distinct()
                .collect(Collectors.joining("; "));
        return rules.isEmpty() ? Optional.empty() : Optional.of(new Cause("RuleNotServed", rules));
    }

    private Optional<Cause> whyRefused(App app, List<Sample> samples) {
        try {
            kinds.require(Stream.concat(
                    samples.stream().flatMap(sample -> rightsFor(app, sample)), Hooks.rightsFor(app.spec())));
            return Optional.empty();
        } catch (StartException e) {
            return Optional.of(e.why());
        }
    }

    private Stream<Kinds.Right> rightsFor(App app, Sample sample) {
        List<Placed> lasting = kinds.place(sample.lasting(), sample.namespace());
        return Stream.concat(
                Renders.isPool(app) ? Pools.rightsFor(lasting) : Kinds.rightsFor(lasting, false),
                Kinds.rightsFor(kinds.place(sample.passing(), sample.namespace()), true));
    }

    private Verdict verdictOn(App app) {
        // The store hands out the same maps until they change, so comparing them costs nothing.
        List<?> inputs = List.of(
                app.stored().metadata().getUid(),
                app.stored().generation(),
                app.bundleNames().stream().map(store::configMap).toList());
        Verdict known = verdicts.get(app.name());
        if (known == null || !known.inputs().equals(inputs)) {
            known = judge(app, inputs);
            verdicts.put(app.name(), known);
        }
        return known;
    }

    private Verdict judge(App app, List<?> inputs) {
        List<Problem> ofFields = problems(app);
        if (!ofFields.isEmpty()) {
            return faulty(inputs, Problem.summarise("InvalidApp", ofFields));
        }
        Surroundings surroundings = renders.surroundings();
        List<Problem> ofFiles = BundleCheck.problems(app, store::configMap, surroundings);
        if (!ofFiles.isEmpty()) {
            boolean missing = app.bundleNames().stream()
                    .anyMatch(name -> store.configMap(name).isEmpty());
            return faulty(inputs, Problem.summarise(missing ? "BundleMissing" : "InvalidBundle", ofFiles));
        }
        Tenant tenant = Tenant.sample(Choices.NONE);
        List<Sample> samples = new ArrayList<>();
        List<String> unserved = new ArrayList<>();
        try {
            for (TemplateContext context : BundleCheck.stages(app, surroundings, tenant)) {
                Rendered rendered = renders.render(context);
                if (context.stage() == Stage.POOL) {
                    samples.add(new Sample(rendered.namespace(), renders.fitted(rendered.all()), List.of()));
                    continue;
                }
                samples.add(new Sample(
                        rendered.namespace(), renders.fitted(rendered.shared()), renders.fitted(rendered.own())));
                Translation routes =
                        renders.routesOf(rendered.all(), app.name(), rendered.namespace(), tenant.cookieValue());
                unprefixed(routes, context.names().fullName()).forEach(unserved::add);
                if (routes.rules().isEmpty()) {
                    unserved.add("no VirtualService leads to the session");
                }
            }
        } catch (StartException e) {
            return faulty(inputs, e.why());
        }
        return new Verdict(inputs, null, samples, unserved);
    }

    private static Verdict faulty(List<?> inputs, Cause fault) {
        return new Verdict(inputs, fault, List.of(), List.of());
    }

    /** With the names that the bundle's files use, which are the same for every user. */
    private static Stream<String> unprefixed(Translation routes, String sessionId) {
        return routes.unserved().stream().map(sentence -> sentence.replace(sessionId + "-", ""));
    }

    private static void requireSelector(String field, String text, List<Problem> problems) {
        if (Selector.parse(text).isEmpty()) {
            problems.add(new Problem(field, "'" + text + "' is not a label selector such as app=desktop"));
        }
    }
}
