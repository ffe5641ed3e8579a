package dev.podbroker.cli;

import static java.nio.file.StandardOpenOption.CREATE_NEW;

import dev.podbroker.catalog.AppRules;
import dev.podbroker.catalog.ImageRules;
import dev.podbroker.catalog.Options;
import dev.podbroker.catalog.Problem;
import dev.podbroker.crds.AppContainer;
import dev.podbroker.crds.AppSpec;
import dev.podbroker.local.FileFaults;
import dev.podbroker.settings.SettingsException;
import dev.podbroker.store.Json;
import dev.podbroker.store.StoreException;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.text.StringEscapeUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "new",
        description = "Writes APP.yaml, and its schema for editors beside it. It overwrites nothing.",
        footer = "%nExit codes: 0 written, 1 the file exists or cannot be written, 2 bad usage.")
final class NewCommand implements Runnable {
    enum Format {
        text,
        json
    }

    private static final Map<String, String> ARGUMENTS = Map.of(
            "metadata.name", "APP",
            "spec.defaultRepo", "--image",
            "spec.defaultTag", "--image",
            "spec.container.port", "--port");

    private static final String HINTS = """
              # home: {size: 10Gi, mountPath: /home/user}   # files that outlive the pod
              # authorizedGroups: [staff]                   # default: everyone who can sign in
              # idle: {timeout: 30m}                        # default: 1h
              # nodeTiers:
              #   - {name: small, resources: {requests: {cpu: 500m, memory: 1Gi}}}
            """;

    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec command;

    @Parameters(index = "0", paramLabel = "APP", description = "The app's name: a DNS label of at most 40 characters.")
    String name = "";

    @Parameters(
            index = "1..*",
            paramLabel = "COMMAND",
            description = "After --, the program and its arguments, which local mode needs. Default: the image's.")
    List<String> program = new ArrayList<>();

    @Option(names = "--image", paramLabel = "IMAGE", required = true, description = "With its tag or digest, if any.")
    String image = "";

    @Option(names = "--port", paramLabel = "N", required = true, description = "Where the app serves HTTP.")
    int port;

    @Option(names = "--dir", paramLabel = "DIR", description = "Where to write. Default: the working folder.")
    Path folder = Path.of("");

    @Option(
            names = {"-o", "--output"},
            paramLabel = "text|json",
            description = "The form of the result. Default: text.")
    Format format = Format.text;

    @Override
    public void run() {
        String text = yaml(checked(spec()));
        Path file = folder.resolve(name + ".yaml");
        Path schema = folder.resolve(AppSchema.FILE_NAME);
        boolean wroteSchema;
        try {
            if (!Files.isDirectory(folder)) {
                Files.createDirectories(folder);
            }
            if (!create(file, text)) {
                throw new StoreException(file + " exists, and was left as it is. Choose another name or --dir.", null);
            }
            wroteSchema = create(schema, AppSchema.text());
        } catch (IOException e) {
            throw new StoreException("cannot write the app: " + FileFaults.describe(e), e);
        }
        PrintWriter out = command.commandLine().getOut();
        if (format == Format.json) {
            out.println(Json.object()
                    .put("file", file.toString())
                    .put("schema", schema.toString())
                    .toPrettyString());
        } else {
            out.println("Wrote " + file + (wroteSchema ? " and " + schema : "") + ".");
            out.println("To register it: kubectl apply -n pod-broker-system -f " + file);
        }
        out.flush();
    }

    private AppSpec spec() {
        AppSpec spec = new AppSpec();
        String[] pinned = image.split("@", 2);
        int colon = Options.namesVersion(pinned[0]) ? pinned[0].lastIndexOf(':') : -1;
        spec.defaultRepo = colon < 0 ? pinned[0] : pinned[0].substring(0, colon);
        // A digest outranks a tag beside it, as it does for the container runtime.
        spec.defaultTag = pinned.length == 2 ? pinned[1] : colon < 0 ? null : pinned[0].substring(colon + 1);
        if (!ImageRules.isRepository(spec.defaultRepo)
                || (pinned.length == 2 && !pinned[1].startsWith("sha256:"))
                || "".equals(spec.defaultTag)) {
            throw new SettingsException("--image must be like registry.example.com/team/app:1.0, not " + quoted(image));
        }
        spec.container = new AppContainer();
        spec.container.port = port;
        spec.container.command = program.isEmpty() ? null : program;
        return spec;
    }

    private AppSpec checked(AppSpec spec) {
        List<Problem> problems = AppRules.check(name, spec);
        if (!problems.isEmpty()) {
            throw new SettingsException(problems.stream()
                    .map(problem -> ARGUMENTS.getOrDefault(problem.field(), "COMMAND") + ": " + problem.message())
                    .collect(Collectors.joining("; ")));
        }
        return spec;
    }

    private String yaml(AppSpec spec) {
        List<String> lines = new ArrayList<>(List.of(
                "# yaml-language-server: $schema=./" + AppSchema.FILE_NAME,
                "apiVersion: gcp.solutions/v1",
                "kind: BrokerAppConfig",
                "metadata:",
                "  name: " + quoted(name),
                "spec:",
                "  displayName: " + quoted(name),
                "  defaultRepo: " + quoted(String.valueOf(spec.defaultRepo))));
        if (spec.defaultTag != null) {
            lines.add("  defaultTag: " + quoted(spec.defaultTag));
        }
        lines.addAll(List.of("  container:", "    port: " + port));
        lines.add(
                program.isEmpty()
                        ? "    # command: [my-server, \"--port=$(BROKER_PORT)\"]   # default: the image's; local mode needs it"
                        : program.stream()
                                .map(NewCommand::quoted)
                                .collect(Collectors.joining(", ", "    command: [", "]")));
        return String.join("\n", lines) + "\n" + HINTS;
    }

    /** Quoted always, since YAML takes names such as {@code no} and tags such as {@code 1.10} for something else. */
    private static String quoted(String text) {
        return text.codePoints()
                .mapToObj(point -> point == 0x7f || point > 0xffff
                        ? String.format("\\U%08x", point)
                        : StringEscapeUtils.escapeJava(Character.toString(point)))
                .collect(Collectors.joining("", "\"", "\""));
    }

    /** False if anything has that name, a dangling link included. */
    private static boolean create(Path file, String text) throws IOException {
        try {
            Files.writeString(file, text, CREATE_NEW);
            return true;
        } catch (FileAlreadyExistsException e) {
            return false;
        }
    }
}
