package dev.podbroker.gke;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.testing.Prerequisites;
import dev.podbroker.testing.ToolRun;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Runs the steps of cloudbuild.yaml on this machine, with scripts in the place of whatever would call Google. */
public final class Build {
    public static final String CLIENT_SECRET = "the-oauth-client-secret";

    private static final String SECRETS = """
            "secrets versions access"*client-id) printf demo-client ;;
            "secrets versions access"*client-secret) printf %s ;;
            """.formatted(CLIENT_SECRET);

    private final Path folder;
    private final Map<String, String> environment = new HashMap<>();

    public Build(Path folder) {
        Prerequisites.program("jq");
        this.folder = folder;
        environment.put("PATH", folder.resolve("bin") + File.pathSeparator + System.getenv("PATH"));
        environment.put("GKE_WORK", folder.toString());
        environment.put("GKE_VALUES", folder.resolve("site-values.yaml").toString());
        environment.put("GKE_POLL", "0.1");
        write("calls", "");
        List.of("tofu", "docker", "mvn").forEach(program -> replace(program, ""));
        google("");
    }

    /** Answers gcloud by these branches of a {@code case} over its arguments, and has the OAuth client's secrets. */
    public void google(String branches) {
        replace("gcloud", branches + SECRETS);
    }

    /** A call that no branch expects fails. */
    public void replace(String program, String branches) {
        Path script = write("bin/" + program, """
                #!/bin/bash
                echo "%1$s $*" >>"$GKE_WORK/calls"
                case "$*" in
                %2$s
                *) echo "unexpected: %1$s $*" >&2; exit 97 ;;
                esac
                """.formatted(program, branches));
        assertThat(script.toFile().setExecutable(true)).isTrue();
    }

    public void set(String variable, String value) {
        environment.put(variable, value);
    }

    /** The first step, with a region and an admin, and these further substitutions as NAME=VALUE. */
    public ToolRun check(String... substitutions) {
        Map<String, String> given = new HashMap<>(Map.of("_REGION", "europe-west4", "_ADMIN", "ada@example.com"));
        Stream.of(substitutions).map(pair -> pair.split("=", 2)).forEach(pair -> given.put(pair[0], pair[1]));
        return step(BuildFile.MAIN, "check", given);
    }

    /** The steps up to {@code plan}, when Terraform's plan is this JSON. */
    ToolRun plan(String json, String... substitutions) {
        write("planned.json", json);
        replace("tofu", "*\" show -json \"*) cat \"$GKE_WORK/planned.json\" ;; *\" init \"* | *\" plan \"*) ;;");
        check(substitutions).orFail();
        return step("plan");
    }

    public ToolRun step(String id) {
        return step(BuildFile.MAIN, id, Map.of());
    }

    public ToolRun step(String file, String id, Map<String, String> substitutions) {
        BuildFile build = BuildFile.read(file);
        JsonNode step = build.step(id);
        Path script = step.has("script")
                ? write("script", step.path("script").asString())
                : Prerequisites.checkout().resolve(step.at("/args/0").asString());
        Map<String, String> all = new HashMap<>(environment);
        all.putAll(build.environment(id, substitutions));
        return ToolRun.isolated(folder, all, "", List.of("bash", script.toString()));
    }

    ToolRun bootstrap(String input) {
        String script = Prerequisites.checkout().resolve("infra/gke/bootstrap").toString();
        return ToolRun.isolated(folder, environment, input, List.of(script, BuildFile.PROJECT, "europe-west4"));
    }

    /** Every call of a replaced program so far. */
    public List<String> calls() {
        return read("calls").lines().toList();
    }

    public Path write(String name, String text) {
        try {
            Files.createDirectories(folder.resolve(name).getParent());
            return Files.writeString(folder.resolve(name), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public String read(String name) {
        try {
            return Files.readString(folder.resolve(name));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
