package dev.podbroker.session;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Choices;
import dev.podbroker.catalog.Options;
import dev.podbroker.catalog.UseSigns;
import dev.podbroker.catalog.Variables;
import dev.podbroker.crds.AppContainer;
import dev.podbroker.crds.AppEnv;
import dev.podbroker.identity.Keys;
import dev.podbroker.settings.Routing;
import dev.podbroker.store.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Everything that is needed to start one instance. Both back ends derive its environment from here.
 *
 * @param key null for a spare, which has no session yet
 */
public record Launch(
        @Nullable SessionKey key,
        String resource,
        long run,
        App app,
        Options options,
        Choices choices,
        Routing routing,
        String nonce,
        String secret) {

    /** No value can hold a null character, so these can stand for what is filled in later while the rest expands. */
    private static final String SECRET_MARK = "\0S";

    private static final String USER_MARK = "\0U";

    /**
     * What the back end decides.
     *
     * @param appDir where the app's own files are
     * @param podApi the URL at which the instance reaches the broker
     */
    public record Place(String host, int port, @Nullable String home, String appDir, String podApi) {}

    /** The launch of one spare for the app's pool, with the app's defaults. */
    public static Launch spare(App app, Routing routing, Keys keys) {
        String nonce = Keys.randomHex(16);
        String secret = keys.instanceSecret(spareName(app, nonce), nonce);
        return new Launch(null, "", 0, app, Options.defaults(app), Choices.NONE, routing, nonce, secret);
    }

    /** What {@link Instance#name} will be. */
    public String name() {
        return key == null ? spareName(app, nonce) : key.id();
    }

    /** The container's variables but for the secret, in order, as templates for {@link Variables#resolve}. */
    public Map<String, String> environment(Place place) {
        Map<String, String> literals = new LinkedHashMap<>();
        literals.put(Variables.HOST, place.host());
        literals.put(Variables.PORT, Integer.toString(place.port()));
        literals.put(Variables.BASE_PATH, basePath());
        literals.put(Variables.APP_DIR, place.appDir());
        literals.put(Variables.POD_API, place.podApi());
        if (key != null) {
            literals.put(Variables.USER, key.user().address());
        }
        if (place.home() != null) {
            literals.put("HOME", place.home());
        }
        options.params().forEach((name, value) -> literals.put(Variables.PARAM_PREFIX + name, value));

        Map<String, String> templates = new LinkedHashMap<>();
        literals.forEach((name, value) -> templates.put(name, Variables.literal(value)));
        for (AppEnv variable : requireNonNullElse(app.spec().appEnv, List.<AppEnv>of())) {
            templates.put(requireNonNullElse(variable.name, ""), requireNonNullElse(variable.value, ""));
        }
        return templates;
    }

    public Stamp stamp(Place place) {
        AppContainer container = app.container();
        Map<String, String> values = Variables.resolve(environment(place), SECRET_MARK);
        values.putIfAbsent(Variables.USER, USER_MARK);
        Map<String, String> headers = new TreeMap<>(requireNonNullElse(container.headers, Map.of()));
        headers.replaceAll((name, template) -> Variables.literal(Variables.expand(template, values))
                .replace(SECRET_MARK, "$(" + Variables.SECRET + ")")
                .replace(USER_MARK, "$(" + Variables.USER + ")")
                .replaceAll("\\p{Cntrl}", " "));
        return new Stamp(
                key == null ? "" : key.user().address(),
                app.name(),
                resource,
                run,
                app.revision(),
                Json.digest(choices),
                options.tier() == null ? null : options.tier().name(),
                nonce,
                new Stamp.Serving(
                        place.port(),
                        basePath(),
                        container.readinessPath == null ? null : relative(container.readinessPath),
                        launchPathOf(app),
                        headers,
                        app.startTimeout().toSeconds(),
                        UseSigns.of(app.spec().idle)),
                key == null ? name() : null,
                options.tier() == null ? null : options.tier().nodeLabel());
    }

    static String launchPathOf(App app) {
        String link = requireNonNullElse(app.spec().launchURL, "");
        String prefix = "/" + app.name() + "/";
        return SessionUrls.keepsPrefix(app) && link.startsWith(prefix)
                ? link.substring(prefix.length())
                : relative(requireNonNullElse(app.container().launchPath, ""));
    }

    /** No session's id ends in eight hex digits. */
    private static String spareName(App app, String nonce) {
        return app.name() + "-warm-" + nonce.substring(0, 8);
    }

    private String basePath() {
        return SessionUrls.keepsPrefix(app)
                        || (routing == Routing.PATH && Boolean.FALSE.equals(app.container().stripPrefix))
                ? "/" + app.name() + "/"
                : "/";
    }

    private static String relative(String path) {
        return path.replaceFirst("^/+", "");
    }

    @Override
    public String toString() {
        return "Launch[" + name() + ", run " + run + "]";
    }
}
