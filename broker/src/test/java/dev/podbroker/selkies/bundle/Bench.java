package dev.podbroker.selkies.bundle;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Choices;
import dev.podbroker.catalog.Problem;
import dev.podbroker.crds.AppSpec;
import dev.podbroker.testing.Samples;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** An app named web whose bundles a test writes file by file. */
final class Bench {
    static final String SPEC = """
            bundle: {configMapRef: {name: main}}
            userBundles: [{configMapRef: {name: zeta}}, {configMapRef: {name: alpha}}]
            serviceName: svc
            defaultRepo: example.com/web
            defaultTag: "1"
            userParams:
            - {name: text, default: 'as: "the admin" likes'}
            - {name: size, default: s, regexp: "s|m"}
            - {name: flag, type: bool}
            nodeTiers:
            - {name: small, nodeLabel: one, resources: {requests: {cpu: 1}}}
            - {name: bare, nodeLabel: two}
            """;

    final App app;
    private final Map<String, Map<String, String>> configMaps = new HashMap<>();

    Bench() {
        this("");
    }

    Bench(String moreSpec) {
        app = Samples.app(SPEC + moreSpec);
        Stream.of("main", "zeta", "alpha").forEach(name -> configMaps.put(name, new HashMap<>()));
        boolean pooled = app.spec().type == AppSpec.Type.DEPLOYMENT;
        file(
                "main/resource-pods.yaml",
                "{apiVersion: apps/v1, kind: %s, metadata: {name: %s}}"
                        .formatted(pooled ? "Deployment" : "StatefulSet", pooled ? "web" : "svc"));
    }

    static Tenant ada(Choices choices) {
        return Tenant.sample(Samples.ADA, choices);
    }

    Bench file(String path, String text) {
        configMaps.get(path.substring(0, path.indexOf('/'))).put(path.substring(path.indexOf('/') + 1), text);
        return this;
    }

    /** A template that makes the object Probe, with this as the rest of its text from line 4. */
    Bench probe(String configMap, String rest) {
        return file(
                configMap + "/resource-probe.yaml.tmpl",
                "apiVersion: a.test/v1\nkind: Probe\nmetadata: {name: probe}\n" + rest);
    }

    static JsonNode probed(Rendered rendered) {
        return rendered.all().stream()
                .filter(object -> object.path("kind").asString().equals("Probe"))
                .findFirst()
                .orElseThrow()
                .path("value");
    }

    Optional<Map<String, String>> configMap(String name) {
        return Optional.ofNullable(configMaps.get(name));
    }

    Bundles bundles() {
        return Bundles.of(app.spec(), this::configMap);
    }

    Rendered session(Tenant tenant) {
        return Renderer.render(
                TemplateContext.session(app, Surroundings.SAMPLE, tenant, Instant.ofEpochSecond(77)), bundles());
    }

    Rendered session() {
        return session(ada(Choices.NONE));
    }

    List<String> problems() {
        return BundleCheck.problems(app, this::configMap, Surroundings.SAMPLE).stream()
                .map(Problem::toString)
                .toList();
    }
}
