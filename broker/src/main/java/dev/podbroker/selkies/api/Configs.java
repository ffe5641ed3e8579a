package dev.podbroker.selkies.api;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Choices;
import dev.podbroker.catalog.Options;
import dev.podbroker.facade.Facade;
import dev.podbroker.store.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A user's configuration of an app, in the shape of {@code config}. */
final class Configs {
    private Configs() {}

    static Facade.Reply show(App app, String user, Options options, Choices choices, List<String> tags) {
        ObjectNode body = Json.object()
                .put("appName", app.name())
                .put("user", user)
                .put("imageRepo", repositoryOf(app, choices))
                .put("imageTag", requireNonNullElse(options.imageTag(), ""))
                .put("nodeTier", tierOf(options));
        body.set("tags", Json.tree(tags));
        body.set("params", Json.tree(options.params()));
        return Envelopes.json(200, body);
    }

    /**
     * What a body asks to change. Clients send back all that they were shown, and a default that is saved for that reason
     * would no longer follow the app.
     */
    static Choices changes(Facade.Call call, App app, Options current, Choices saved) {
        JsonNode body = parse(call);
        JsonNode asked = body.path("params");
        if (!asked.isObject() && !asked.isMissingNode() && !asked.isNull()) {
            throw new ApiException(400, "params must be an object");
        }
        Map<String, String> params = new HashMap<>();
        for (String name : asked.propertyNames()) {
            String value = changed(asked, name, current.params().get(name));
            if (value != null) {
                params.put(name, value);
            }
        }
        return new Choices(
                changed(body, "nodeTier", tierOf(current)),
                changed(body, "imageRepo", repositoryOf(app, saved)),
                changed(body, "imageTag", current.imageTag()),
                params);
    }

    private static JsonNode parse(Facade.Call call) {
        String type =
                requireNonNullElse(call.contentType(), "").split(";", 2)[0].strip();
        if (!type.equalsIgnoreCase("application/json")) {
            throw new ApiException(400, "the body must be sent as application/json");
        }
        try {
            JsonNode body = Json.parse(call.body(), JsonNode.class);
            if (!body.isObject()) {
                throw new ApiException(400, "the body must be a JSON object");
            }
            return body;
        } catch (JacksonException e) {
            throw new ApiException(400, "the body is not valid JSON");
        }
    }

    /** A number is refused, since a tag such as 1.10 would not survive as one. */
    private static @Nullable String changed(JsonNode object, String field, @Nullable String current) {
        JsonNode value = object.path(field);
        if (value.isMissingNode() || value.isNull()) {
            return null;
        }
        if (!value.isString()) {
            throw new ApiException(400, field + " must be a string");
        }
        return value.asString().isEmpty() || value.asString().equals(current) ? null : value.asString();
    }

    private static String repositoryOf(App app, Choices choices) {
        return requireNonNullElse(choices.imageRepo(), requireNonNullElse(app.spec().defaultRepo, ""));
    }

    private static String tierOf(Options options) {
        return options.tier() == null ? "" : options.tier().name();
    }
}
