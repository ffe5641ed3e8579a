package dev.podbroker.selkies.cluster;

import static java.util.Objects.requireNonNull;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Choices;
import dev.podbroker.catalog.ImageRules;
import dev.podbroker.catalog.Tier;
import dev.podbroker.crds.AppSpec;
import dev.podbroker.identity.Keys;
import dev.podbroker.kubernetes.Extension;
import dev.podbroker.selkies.Editors;
import dev.podbroker.selkies.SelkiesSettings;
import dev.podbroker.selkies.bundle.BundleException;
import dev.podbroker.selkies.bundle.Bundles;
import dev.podbroker.selkies.bundle.Rendered;
import dev.podbroker.selkies.bundle.Renderer;
import dev.podbroker.selkies.bundle.Surroundings;
import dev.podbroker.selkies.bundle.TemplateContext;
import dev.podbroker.selkies.bundle.Tenant;
import dev.podbroker.selkies.routing.Scope;
import dev.podbroker.selkies.routing.Translation;
import dev.podbroker.selkies.routing.VirtualServices;
import dev.podbroker.session.Launch;
import dev.podbroker.session.Session;
import dev.podbroker.session.SessionKey;
import dev.podbroker.session.StartException;
import dev.podbroker.settings.Routing;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import tools.jackson.databind.node.ObjectNode;

/** Renders bundles as they are now, with what the installation tells them. Every method may block. */
final class Renders {
    private static final SecureRandom RANDOM = new SecureRandom();

    /**
     * A launch, rendered.
     *
     * @param rendered as Selkies would apply it
     */
    record Draft(Launch launch, SessionKey key, Tenant tenant, Rendered rendered) {
        App app() {
            return launch.app();
        }
    }

    /** Bundles keep their parsed templates, so they are made anew only when their ConfigMaps change. */
    private record Parsed(List<?> source, Bundles bundles) {}

    private final Map<String, Parsed> parsed = new ConcurrentHashMap<>();
    private final Extension.Toolkit toolkit;
    private final SelkiesSettings settings;
    private final NetworkFacts network;
    private final Routing routing;
    private final Clock clock;

    Renders(Extension.Toolkit toolkit, SelkiesSettings settings, Routing routing, Clock clock) {
        this.toolkit = toolkit;
        this.settings = settings;
        this.network = new NetworkFacts(toolkit.api().client(), settings, clock);
        this.routing = routing;
        this.clock = clock;
        toolkit.store().apps().watch(name -> {
            if (toolkit.store().apps().get(name).isEmpty()) {
                parsed.remove(name);
            }
        });
    }

    static boolean isPool(App app) {
        return app.spec().bundle != null && app.spec().type == AppSpec.Type.DEPLOYMENT;
    }

    /** New at each run. Gateways derive it, so it is stored nowhere but in the run's own objects. */
    static String cookieValue(Keys keys, String sessionId, String nonce) {
        return "s_" + keys.instanceSecret("cookie/" + sessionId, nonce).substring(0, 40);
    }

    /** For a session of its own, or for a claim. */
    Draft of(Launch launch) {
        SessionKey key = requireNonNull(launch.key());
        App app = launch.app();
        Tenant tenant = tenant(launch, key);
        TemplateContext usual = isPool(app)
                ? TemplateContext.reservation(app, surroundings(), tenant, clock.instant())
                : TemplateContext.session(app, surroundings(), tenant, clock.instant());
        TemplateContext.Naming names = usual.names();
        // A named session's id is longer than the name that Selkies gives a user's only one.
        TemplateContext context = new TemplateContext(
                usual.stage(),
                app,
                new TemplateContext.Naming(
                        names.app(), names.service(), names.namespace(), key.id(), names.pullSecrets()),
                usual.surroundings(),
                tenant,
                usual.configuration(),
                usual.timestamp());
        return new Draft(launch, key, tenant, render(context));
    }

    /** As of the app's creation, or a template that uses the time would replace the pool's pods at each pass. */
    Rendered pool(App app) {
        Instant created = Session.parseTime(app.stored().metadata().getCreationTimestamp())
                .orElse(Instant.EPOCH);
        return render(TemplateContext.pool(app, surroundings(), created));
    }

    Rendered render(TemplateContext context) {
        try {
            return Renderer.render(context, bundlesOf(context.app()));
        } catch (BundleException e) {
            // An app and its bundles are often applied together, and in any order.
            throw e.isMissing() ? StartException.forNow(e.asCause()) : StartException.forGood(e.asCause());
        }
    }

    List<ObjectNode> fitted(List<ObjectNode> rendered) {
        return Fitting.of(rendered, toolkit.objects());
    }

    Translation routesOf(List<ObjectNode> objects, String app, String namespace, String cookieValue) {
        return VirtualServices.translate(objects, new Scope(app, namespace, cookieValue, settings, routing));
    }

    Surroundings surroundings() {
        return new Surroundings(
                settings.projectId(),
                settings.region(),
                settings.clientId(),
                settings.domain(),
                settings.params(),
                network.dnsAddress(),
                network.egressRanges(),
                requireNonNull(toolkit.supplies()).pullSecrets());
    }

    private Bundles bundlesOf(App app) {
        Map<String, Optional<Map<String, String>>> files = new HashMap<>();
        app.bundleNames().forEach(name -> files.put(name, toolkit.store().configMap(name)));
        List<?> source = List.of(app.bundleNames(), files);
        Parsed known = parsed.get(app.name());
        if (known == null || !known.source().equals(source)) {
            known = new Parsed(source, Bundles.of(app.spec(), name -> files.getOrDefault(name, Optional.empty())));
            parsed.put(app.name(), known);
        }
        return known.bundles();
    }

    private Tenant tenant(Launch launch, SessionKey key) {
        String user = key.user().address();
        Choices asked = launch.choices();
        Tier tier = launch.options().tier();
        return new Tenant(
                user,
                user,
                key.user().id(),
                cookieValue(toolkit.keys().keys(), key.id(), launch.nonce()),
                letters(3) + "-" + letters(4) + "-" + letters(3),
                Editors.include(launch.app().spec(), key.user()),
                new Choices(tier == null ? null : tier.name(), asked.imageRepo(), asked.imageTag(), asked.params()),
                ImageRules.tags(launch.app(), asked));
    }

    private static String letters(int count) {
        return RANDOM.ints(count, 'a', 'z' + 1).mapToObj(Character::toString).collect(Collectors.joining());
    }
}
