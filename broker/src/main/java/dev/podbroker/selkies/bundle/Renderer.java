package dev.podbroker.selkies.bundle;

import static java.util.Objects.requireNonNull;

import dev.podbroker.selkies.kustomize.Budget;
import dev.podbroker.selkies.kustomize.BuildException;
import dev.podbroker.selkies.kustomize.Kustomization;
import dev.podbroker.selkies.kustomize.Source;
import dev.podbroker.selkies.kustomize.Target;
import dev.podbroker.selkies.template.Output;
import dev.podbroker.selkies.template.Struct;
import dev.podbroker.selkies.template.TemplateException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Renders the builds of one stage. */
public final class Renderer {
    private static final String KINDS_ANNOTATION = "app.broker/last-applied-object-types";

    private final TemplateContext context;
    private final Set<String> atoms;
    private final Budget budget = new Budget();
    private final dev.podbroker.selkies.template.Budget templateBudget = new dev.podbroker.selkies.template.Budget();

    private Renderer(TemplateContext context) {
        this.context = context;
        this.atoms = UserValues.check(context);
    }

    /**
     * The same arguments give the same objects. This takes milliseconds, but seconds for a bundle that runs into a limit.
     *
     * @throws BundleException for a fault in a bundle, or a value of the user's that could change its structure
     */
    public static Rendered render(TemplateContext context, Bundles bundles) {
        try {
            return new Renderer(context).render(bundles);
        } catch (TemplateException | BuildException e) {
            throw BundleException.invalid(requireNonNull(e.getMessage()));
        }
    }

    private Rendered render(Bundles bundles) {
        boolean session = context.stage() == Stage.SESSION;
        List<Kustomization.Built> shared = session ? run(Build.shared(context, bundles)) : List.of();
        List<Kustomization.Built> own = run(Build.own(context, bundles));
        Rendered rendered = new Rendered(context.names().namespace(), objects(shared), objects(own));
        if (session) {
            podAnnotations(own).put(KINDS_ANNOTATION, rendered.kinds());
        }
        return rendered;
    }

    private List<Kustomization.Built> run(Build build) {
        Struct values = ContextValues.of(context, build);
        Function<Role, List<Source>> sources = role ->
                build.files(role).stream().map(file -> source(file, values)).toList();
        List<Source> resources = sources.apply(Role.RESOURCE);
        List<Source> mergePatches = sources.apply(Role.MERGE_PATCH);
        List<Kustomization.Patch> jsonPatches = new ArrayList<>();
        build.patched()
                .forEach((role, target) -> sources.apply(role)
                        .forEach(source -> jsonPatches.add(new Kustomization.Patch(target, source))));
        return new Kustomization(
                        resources,
                        build.given(),
                        mergePatches,
                        context.names().namespace(),
                        build.prefix(),
                        new TreeMap<>(build.labels()),
                        build.annotations(),
                        jsonPatches,
                        build.images())
                .build(budget);
    }

    private Source source(BundleFile file, Struct values) {
        Source source = Source.literal(file.path(), file.text());
        if (file.isTemplate()) {
            Output output = file.template().trace(values, templateBudget);
            source = new Source(file.path(), output.text(), output::sourceLine, atoms);
        }
        budget.spend(source);
        return source;
    }

    private ObjectNode podAnnotations(List<Kustomization.Built> objects) {
        Target main = Build.statefulSet(context);
        return objects.stream()
                .filter(built -> built.origin().equals(main))
                .map(built -> built.object().at("/spec/template/metadata/annotations"))
                .filter(JsonNode::isObject)
                .map(ObjectNode.class::cast)
                .findFirst()
                .orElseThrow(() ->
                        BundleException.invalid(Bundles.nameOf(context.app().spec().bundle) + ": makes no " + main
                                + " with pod annotations, which spec.serviceName calls for"));
    }

    private static List<ObjectNode> objects(List<Kustomization.Built> built) {
        return built.stream().map(Kustomization.Built::object).toList();
    }
}
