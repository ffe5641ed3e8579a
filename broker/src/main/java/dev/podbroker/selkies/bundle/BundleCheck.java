package dev.podbroker.selkies.bundle;

import static java.util.Objects.requireNonNull;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Choices;
import dev.podbroker.catalog.Param;
import dev.podbroker.catalog.Problem;
import dev.podbroker.catalog.Tier;
import dev.podbroker.crds.AppSpec;
import dev.podbroker.selkies.SelkiesSettings;
import dev.podbroker.selkies.routing.Scope;
import dev.podbroker.selkies.routing.VirtualServices;
import dev.podbroker.selkies.template.TemplateException;
import dev.podbroker.settings.Routing;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds what is wrong with an app's bundles before anyone launches it. */
public final class BundleCheck {
    /** Each costs a render. */
    private static final int MOST_VARIANTS = 48;

    private final App app;
    private final Bundles bundles;
    private final Surroundings surroundings;

    private BundleCheck(App app, Bundles bundles, Surroundings surroundings) {
        this.app = app;
        this.bundles = bundles;
        this.surroundings = surroundings;
    }

    /** Why no launch would work: a missing bundle, a template that does not parse, or a render with the defaults. */
    public static List<Problem> problems(
            App app, Function<String, Optional<Map<String, String>>> configMaps, Surroundings surroundings) {
        List<String> names = Bundles.names(app.spec());
        List<Problem> missing = IntStream.range(0, names.size())
                .filter(i -> configMaps.apply(names.get(i)).isEmpty())
                .mapToObj(i -> new Problem(
                        field(i),
                        BundleException.missing(names.get(i)).asCause().message()))
                .toList();
        try {
            return missing.isEmpty()
                    ? new BundleCheck(app, Bundles.of(app.spec(), configMaps), surroundings).problems()
                    : missing;
        } catch (BundleException e) {
            return List.of(new Problem(field(0), e.asCause().message()));
        }
    }

    /**
     * For an app without {@link #problems}: the routing rules that would not be served, and the tiers and switches under
     * which it would fail, tried one at a time.
     */
    public static List<Problem> warnings(App app, Bundles bundles, SelkiesSettings settings) {
        BundleCheck check = new BundleCheck(app, bundles, Surroundings.offline(settings));
        List<Problem> warnings = new ArrayList<>(check.unserved(settings));
        if (app.spec().type != AppSpec.Type.DEPLOYMENT) {
            warnings.addAll(check.failingChoices());
        }
        return warnings;
    }

    /** Every stage of the app, in order, for one user. */
    public static List<TemplateContext> stages(App app, Surroundings surroundings, Tenant tenant) {
        return app.spec().type == AppSpec.Type.DEPLOYMENT
                ? List.of(
                        TemplateContext.pool(app, surroundings, Instant.EPOCH),
                        TemplateContext.reservation(app, surroundings, tenant, Instant.EPOCH))
                : List.of(TemplateContext.session(app, surroundings, tenant, Instant.EPOCH));
    }

    private List<Problem> problems() {
        List<TemplateContext> stages = stages(app, surroundings, Tenant.sample(Choices.NONE));
        // Parsing sees the branches that a render does not take.
        List<Problem> unparsed = stages.stream()
                .flatMap(this::builds)
                .flatMap(Build::applied)
                .filter(BundleFile::isTemplate)
                .flatMap(file -> syntaxFault(file).stream())
                .map(this::located)
                .distinct()
                .toList();
        return unparsed.isEmpty()
                ? stages.stream()
                        .flatMap(stage -> renderFault(stage).stream())
                        .map(this::located)
                        .toList()
                : unparsed;
    }

    private List<Problem> unserved(SelkiesSettings settings) {
        Tenant tenant = Tenant.sample(Choices.NONE);
        List<Rendered> stages = stages(app, surroundings, tenant).stream()
                .map(stage -> Renderer.render(stage, bundles))
                .toList();
        Scope scope = new Scope(
                app.name(),
                stages.get(0).namespace(),
                tenant.cookieValue(),
                settings.withDefaults(surroundings.domain()),
                Routing.HOST);
        return VirtualServices.translate(
                        stages.stream().flatMap(stage -> stage.all().stream()).toList(), scope)
                .unserved()
                .stream()
                .map(rule -> new Problem(field(0), rule))
                .toList();
    }

    private List<Problem> failingChoices() {
        Map<String, Choices> variants = new LinkedHashMap<>();
        for (Tier tier : app.tiers()) {
            if (app.mayChange(AppSpec.WritableField.NODE_TIER)
                    && !app.defaultTier().equals(Optional.of(tier))) {
                variants.put("on the tier " + tier.name(), new Choices(tier.name(), null, null, Map.of()));
            }
        }
        for (Param param : app.params()) {
            if (param.bool() && app.mayChange(param)) {
                String other = Boolean.toString(!param.defaultValue().equals("true"));
                variants.put(
                        "with " + param.name() + "=" + other,
                        new Choices(null, null, null, Map.of(param.name(), other)));
            }
        }
        return variants.entrySet().stream()
                .limit(MOST_VARIANTS)
                .flatMap(variant -> renderFault(
                        TemplateContext.session(app, surroundings, Tenant.sample(variant.getValue()), Instant.EPOCH))
                        .map(fault -> located(fault + " (" + variant.getKey() + ")"))
                        .stream())
                .toList();
    }

    private Stream<Build> builds(TemplateContext context) {
        Build own = Build.own(context, bundles);
        return context.stage() == Stage.SESSION ? Stream.of(Build.shared(context, bundles), own) : Stream.of(own);
    }

    private static Optional<String> syntaxFault(BundleFile file) {
        try {
            var unused = file.template();
            return Optional.empty();
        } catch (TemplateException e) {
            return Optional.of(requireNonNull(e.getMessage()));
        }
    }

    private Optional<String> renderFault(TemplateContext context) {
        try {
            var unused = Renderer.render(context, bundles);
            return Optional.empty();
        } catch (BundleException e) {
            return Optional.of(e.asCause().message());
        }
    }

    /** Puts a fault on the field that names its ConfigMap. */
    private Problem located(String fault) {
        int slash = fault.indexOf('/');
        return new Problem(field(slash < 0 ? 0 : Bundles.names(app.spec()).indexOf(fault.substring(0, slash))), fault);
    }

    private static String field(int index) {
        return index <= 0 ? "spec.bundle" : "spec.userBundles[" + (index - 1) + "]";
    }
}
