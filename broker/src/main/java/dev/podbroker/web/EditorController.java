package dev.podbroker.web;

import dev.podbroker.appfile.AppDocument;
import dev.podbroker.appfile.AppText;
import dev.podbroker.audit.Event;
import dev.podbroker.editor.AppSource;
import dev.podbroker.editor.EditorCalls;
import dev.podbroker.editor.Editors;
import dev.podbroker.editor.Reviewer;
import dev.podbroker.identity.Caller;
import dev.podbroker.store.Json;
import java.util.Map;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** The console's app editor. A text is reviewed here, and read and saved by the controller. */
@Controller
final class EditorController {
    private static final String STARTER = """
            apiVersion: gcp.solutions/v1
            kind: BrokerAppConfig
            metadata:
              name: my-app
            spec:
              displayName: My app
              description: What it is for, in one line.
              defaultRepo: registry.example.com/team/my-app
              defaultTag: "1.0"
              container:
                port: 8080
                # Local mode runs a program, not an image:
                # command: [my-server, "--port=$(BROKER_PORT)"]

              # Files that outlive the pod:
              # home: {size: 10Gi, mountPath: /home/user}

              # Without this, everyone who can sign in may launch it:
              # authorizedGroups: [staff]
            """;

    private final Editors editors;
    private final Reviewer reviewer;
    private final EditorCalls controller;
    private final Deeds deeds;
    private final Pages pages;
    private final Workers reviewers = new Workers("reviews", 1);
    private final Workers readers = new Workers("app-sources", 2);

    EditorController(Editors editors, Reviewer reviewer, EditorCalls controller, Deeds deeds, Pages pages) {
        this.editors = editors;
        this.reviewer = reviewer;
        this.controller = controller;
        this.deeds = deeds;
        this.pages = pages;
    }

    @GetMapping(AdminFilter.PAGES + "/new-app")
    Mono<Void> newPage(ServerWebExchange exchange) {
        var unused = editor(exchange);
        return pages.send(exchange, 200, "admin-editor", Map.of("yaml", STARTER));
    }

    @GetMapping(AdminFilter.PAGES + "/apps/{app}/edit")
    Mono<Void> editPage(@PathVariable("app") String name, ServerWebExchange exchange) {
        return read(exchange, name)
                .flatMap(source ->
                        pages.send(exchange, 200, "admin-editor", Map.of("source", source, "yaml", source.yaml())));
    }

    @GetMapping(AdminFilter.API + "/app-sources/{app}")
    Mono<Void> source(@PathVariable("app") String name, ServerWebExchange exchange) {
        return read(exchange, name).flatMap(source -> Replies.json(exchange, source));
    }

    @PostMapping(AdminFilter.API + "/app-reviews")
    Mono<Void> review(ServerWebExchange exchange) {
        return body(exchange, "yaml", "app")
                .flatMap(body -> reviewers.call(() -> reviewer.review(
                        required(body, "yaml"),
                        body.get("app"),
                        editor(exchange).user())))
                .flatMap(review -> Replies.json(exchange, review));
    }

    @PostMapping(AdminFilter.API + "/app-sources")
    Mono<Void> create(ServerWebExchange exchange) {
        Event event = Deeds.event("app-register", exchange);
        return body(exchange, "yaml")
                .map(body -> required(body, "yaml"))
                .flatMap(yaml -> deeds.attempt(event, () -> {
                    AppDocument app = AppText.read(yaml).app();
                    event.with("app", app == null ? null : app.name());
                    return controller.create(editor(exchange), yaml);
                }))
                .flatMap(source -> Replies.send(exchange, 201, MediaType.APPLICATION_JSON, Json.text(source)));
    }

    @PutMapping(AdminFilter.API + "/app-sources/{app}")
    Mono<Void> replace(@PathVariable("app") String name, ServerWebExchange exchange) {
        return body(exchange, "yaml", "version")
                .flatMap(body -> {
                    String yaml = required(body, "yaml");
                    String version = required(body, "version");
                    return deeds.attempt(
                            Deeds.event("app-edit", exchange).with("app", name),
                            () -> controller.replace(editor(exchange), name, yaml, version));
                })
                .flatMap(source -> Replies.json(exchange, source));
    }

    private Mono<AppSource> read(ServerWebExchange exchange, String name) {
        Caller caller = editor(exchange);
        return readers.call(() -> controller.read(caller, name));
    }

    /** The right is checked before the body is read, and by each route again after it. */
    private Mono<Map<String, String>> body(ServerWebExchange exchange, String... fields) {
        var unused = editor(exchange);
        return JsonBody.verbatim(exchange.getRequest(), fields);
    }

    private Caller editor(ServerWebExchange exchange) {
        Caller caller = exchange.getRequiredAttribute(VisitFilter.CALLER);
        editors.require(caller);
        return caller;
    }

    private static String required(Map<String, String> body, String field) {
        String value = body.get(field);
        if (value == null) {
            throw Failure.invalid("InvalidField", field, "The body must have the field " + field + ".");
        }
        return value;
    }
}
