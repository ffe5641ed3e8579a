package dev.podbroker.selkies.api;

import static java.util.Objects.requireNonNullElse;

import com.google.re2j.Pattern;
import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Catalog;
import dev.podbroker.catalog.Options;
import dev.podbroker.catalog.Param;
import dev.podbroker.catalog.Tier;
import dev.podbroker.crds.AppSpec;
import dev.podbroker.facade.Facade;
import dev.podbroker.identity.Caller;
import dev.podbroker.selkies.Editors;
import dev.podbroker.selkies.SelkiesSettings;
import dev.podbroker.session.Admission;
import dev.podbroker.store.Json;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Which apps a caller has, in Selkies' terms. */
final class Apps {
    private final Catalog catalog;
    private final SelkiesSettings settings;

    Apps(Catalog catalog, SelkiesSettings settings) {
        this.catalog = catalog;
        this.settings = settings;
    }

    static boolean isPool(App app) {
        return app.spec().type == AppSpec.Type.DEPLOYMENT;
    }

    /** The one check for both types of app, which is that of our own API. */
    static void requireAccess(App app, Caller caller) {
        Admission.ofAccess(app, caller).ifPresent(refusal -> {
            throw new ApiException(401, refusal.cause().message());
        });
    }

    /** A disabled app counts as absent. */
    App require(String name) {
        return catalog.find(name).filter(app -> !app.disabled()).orElseThrow(() -> unknown(name));
    }

    /** An inline app's warm pool counts as one too. */
    App requirePool(String name) {
        App app = require(name);
        if (!isPool(app) && (app.spec().bundle != null || app.spec().warmPool == null)) {
            throw new ApiException(404, name + " has no pool");
        }
        return app;
    }

    static ApiException unknown(String name) {
        return new ApiException(404, "app not found: " + name);
    }

    Facade.Reply list(Caller caller) {
        ObjectNode body = Json.object()
                .put("brokerName", settings.title())
                .put("brokerTheme", settings.theme())
                .put("brokerRegion", settings.region())
                .put("user", caller.user().address())
                .put("logoutURL", settings.logoutUrl());
        Optional<Pattern> filter = settings.metadataFilter();
        ArrayNode apps = body.putArray("apps");
        catalog.offeredTo(caller).forEach(app -> apps.add(describe(app, caller, filter)));
        return Envelopes.json(200, body);
    }

    private static ObjectNode describe(App app, Caller caller, Optional<Pattern> filter) {
        AppSpec spec = app.spec();
        ObjectNode entry = Json.object()
                .put("name", app.name())
                .put("type", isPool(app) ? "deployment" : "statefulset")
                .put("displayName", app.displayName())
                .put("description", requireNonNullElse(spec.description, ""))
                .put("icon", app.icon().orElse(""))
                .put(
                        "launchURL",
                        spec.launchURL == null || spec.launchURL.isEmpty() ? "/" + app.name() + "/" : spec.launchURL)
                .put("defaultRepo", requireNonNullElse(spec.defaultRepo, ""))
                .put("defaultTag", requireNonNullElse(spec.defaultTag, ""))
                .put(
                        "defaultTier",
                        Options.usualTier(app, caller).map(Tier::name).orElse(""))
                .put("editable", Editors.include(spec, caller.user()))
                .put("disableOptions", Boolean.TRUE.equals(spec.disableOptions));
        ArrayNode tiers = entry.putArray("nodeTiers");
        app.tiers().stream().filter(tier -> tier.admits(caller)).forEach(tier -> tiers.add(tier.name()));
        ArrayNode params = entry.putArray("params");
        for (Param param : app.params()) {
            ObjectNode described = params.addObject()
                    .put("name", param.name())
                    .put("displayName", param.displayName())
                    .put("type", param.bool() ? "bool" : "string")
                    .put("default", param.defaultValue());
            if (param.regexp() != null) {
                described.put("regexp", param.regexp());
            }
        }
        return entry.set("metadata", Json.tree(metadataOf(app, filter)));
    }

    private static Map<String, String> metadataOf(App app, Optional<Pattern> filter) {
        Map<String, String> metadata =
                new TreeMap<>(requireNonNullElse(app.stored().metadata().getAnnotations(), Map.of()));
        metadata.keySet()
                .removeIf(key ->
                        filter.filter(pattern -> pattern.matcher(key).find()).isEmpty());
        metadata.putAll(requireNonNullElse(app.spec().metadata, Map.of()));
        return metadata;
    }
}
