package dev.podbroker.gke;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.store.Json;
import dev.podbroker.testing.Prerequisites;
import dev.podbroker.testing.ToolRun;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;
import tools.jackson.databind.JsonNode;

/** A copy of infra/terraform, with the Google provider from a mirror on disk. It is only ever run mocked. */
public final class Terraform {
    static final Path SOURCE = Prerequisites.checkout().resolve("infra/terraform");

    private static Terraform shared;

    /** The state in which one of the files in tests/ leaves the mocked project. */
    public record Scenario(JsonNode state) {
        /** As {@code tofu output -json} prints them. */
        public JsonNode outputs() {
            return state.path("outputs");
        }

        public JsonNode output(String name) {
            return outputs().path(name).path("value");
        }

        public List<JsonNode> resources(String address) {
            return all().filter(resource -> (resource.path("type").asString() + "."
                                    + resource.path("name").asString())
                            .startsWith(address))
                    .map(resource -> resource.path("values"))
                    .toList();
        }

        Stream<JsonNode> all() {
            return state.at("/root_module/resources").valueStream();
        }
    }

    private final Path tofu = Prerequisites.program("tofu");
    private final Map<String, Scenario> scenarios = new HashMap<>();
    private final Path folder;

    private Terraform() throws IOException {
        Path provider = installedProvider();
        folder = Files.createTempDirectory("terraform");
        Runtime.getRuntime().addShutdownHook(new Thread(() -> FileSystemUtils.deleteRecursively(folder.toFile())));
        Path mirror = folder.resolve("mirror");
        Files.writeString(
                folder.resolve("cli.tfrc"),
                "provider_installation {\nfilesystem_mirror { path = \"" + mirror + "\" }\n}\n");

        // A mirror's folders are named for a registry, and this program's default one need not be the package's.
        Files.copy(SOURCE.resolve("versions.tf"), folder.resolve("versions.tf"));
        Matcher address =
                Pattern.compile("provider\\[(.+)]").matcher(run("providers").orFail());
        assertThat(address.find()).isTrue();
        Path link =
                mirror.resolve(address.group(1)).resolve(provider.getParent().getFileName());
        Files.createSymbolicLink(Files.createDirectories(link).resolve(provider.getFileName()), provider);

        // Not a checkout's own site.auto.tfvars, which would change what the tests see.
        try (Stream<Path> files = Files.list(SOURCE)) {
            for (Path file :
                    files.filter(path -> path.toString().endsWith(".tf")).toList()) {
                Files.copy(file, folder.resolve(file.getFileName()), StandardCopyOption.REPLACE_EXISTING);
            }
        }
        FileSystemUtils.copyRecursively(SOURCE.resolve("tests"), folder.resolve("tests"));
        run("init", "-backend=false").orFail();
    }

    public static synchronized Terraform get() {
        if (shared == null) {
            try {
                shared = new Terraform();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return shared;
    }

    /** Runs tests/NAME.tftest.hcl, whose assertions must hold. */
    public synchronized Scenario scenario(String name) {
        return scenarios.computeIfAbsent(
                name,
                unused -> new Scenario(part(test("-filter=tests/" + name + ".tftest.hcl"), "test_state")
                        .findFirst()
                        .orElseGet(Json::object)
                        .path("values")));
    }

    /** The events of a {@code tofu test} that passes with no warning. */
    List<JsonNode> test(String... flags) {
        List<JsonNode> events = run(Stream.concat(Stream.of("test", "-json", "-verbose"), Stream.of(flags))
                        .toArray(String[]::new))
                .output()
                .lines()
                .map(line -> Json.parse(line, JsonNode.class))
                .toList();
        assertThat(part(events, "diagnostic")).isEmpty();
        assertThat(part(events, "test_summary")
                        .map(summary -> summary.path("status").asString()))
                .containsExactly("pass");
        return events;
    }

    void add(String file, String text) throws IOException {
        Files.createDirectories(folder.resolve(file).getParent());
        Files.writeString(folder.resolve(file), text);
    }

    ToolRun run(String... arguments) {
        return ToolRun.isolated(
                folder,
                Map.of("TF_CLI_CONFIG_FILE", folder.resolve("cli.tfrc").toString(), "TF_CLI_ARGS", "-no-color"),
                "",
                Stream.concat(Stream.of(tofu.toString()), Stream.of(arguments)).toList());
    }

    static Stream<JsonNode> part(List<JsonNode> events, String type) {
        return events.stream().filter(event -> event.has(type)).map(event -> event.path(type));
    }

    /** The folder of the provider's program, which conda puts beside tofu's own. */
    private Path installedProvider() throws IOException {
        Path plugins = tofu.toRealPath().getParent().resolveSibling("plugins");
        try (Stream<Path> files = Files.isDirectory(plugins) ? Files.walk(plugins) : Stream.empty()) {
            return files.filter(file -> file.getFileName().toString().startsWith("terraform-provider-google_"))
                    .map(Path::getParent)
                    .findFirst()
                    .orElseThrow(() -> Prerequisites.missing(
                            "There is no Google provider in " + plugins + "; .ci/run shows where to get it."));
        }
    }
}
