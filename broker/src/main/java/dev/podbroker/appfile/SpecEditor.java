package dev.podbroker.appfile;

import static java.util.Objects.requireNonNull;

import dev.podbroker.catalog.Problem;
import dev.podbroker.catalog.Snapshots;
import dev.podbroker.crds.AppSpec;
import dev.podbroker.store.Json;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Changes the top-level fields of an app's spec in its file, and leaves every other line and comment as it is. */
public final class SpecEditor {
    private static final KubernetesSerialization YAML = new KubernetesSerialization();

    private SpecEditor() {}

    /** The fields as block YAML. Those that the spec lacks are left out. */
    public static String yaml(AppSpec spec, List<String> fields) {
        ObjectNode chosen = ((ObjectNode) Json.tree(spec)).retain(fields);
        return chosen.isEmpty()
                ? ""
                : YAML.asYaml(Json.convert(chosen, Map.class)).replaceFirst("^---\\n", "");
    }

    /**
     * Makes the file hold this spec, and returns where its former text now is. Empty, with nothing changed, if the
     * file is written in a way that editing lines cannot follow, such as flow style, shared anchors or UTF-16.
     */
    public static Optional<Path> write(AppDocument app, AppSpec spec) throws IOException {
        Path file = app.file().toRealPath();
        Path draft = file.resolveSibling("." + file.getFileName() + ".draft");
        try {
            Files.copy(file, draft, StandardCopyOption.REPLACE_EXISTING, StandardCopyOption.COPY_ATTRIBUTES);
            AppFile before = AppFile.read(draft);
            Files.writeString(draft, edited(Files.readString(draft), app, spec));
            if (!holdsOnlyTheChange(before, AppFile.read(draft), app.name(), spec)) {
                return Optional.empty();
            }
            Path backup = Files.copy(file, freeBackupName(file), StandardCopyOption.COPY_ATTRIBUTES);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            return Optional.of(backup);
        } catch (CharacterCodingException e) {
            return Optional.empty();
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    private static String edited(String text, AppDocument app, AppSpec spec) {
        List<String> lines = new ArrayList<>(text.lines().toList());
        int specLine = indexOf(app, "spec");
        String indent = lines.stream()
                .skip(specLine + 1L)
                .filter(SpecEditor::hasContent)
                .findFirst()
                .map(line -> " ".repeat(depth(line)))
                .orElse("  ");
        // From the bottom up, so that the lines still to be changed keep their numbers.
        List<String> fields = Snapshots.differences(requireNonNull(app.stored().spec()), spec).stream()
                .sorted(Comparator.comparing(field -> -indexOf(app, "spec." + field)))
                .toList();
        for (String field : fields) {
            int at = indexOf(app, "spec." + field);
            if (at < 0 || at >= lines.size()) {
                return text;
            }
            if (at == specLine) {
                at++;
            } else {
                lines.subList(at, endOfField(lines, at)).clear();
            }
            lines.addAll(
                    at, yaml(spec, List.of(field)).lines().map(indent::concat).toList());
        }
        String lineEnd = text.contains("\r\n") ? "\r\n" : "\n";
        return String.join(lineEnd, lines) + lineEnd;
    }

    /** Comments after the field's last line belong to what follows. */
    private static int endOfField(List<String> lines, int start) {
        int own = depth(lines.get(start));
        int end = start + 1;
        for (int i = end; i < lines.size(); i++) {
            String line = lines.get(i);
            if (hasContent(line)) {
                if (depth(line) < own || (depth(line) == own && !line.startsWith("-", own))) {
                    break;
                }
                end = i + 1;
            }
        }
        return end;
    }

    private static boolean holdsOnlyTheChange(AppFile before, AppFile after, String name, AppSpec spec) {
        Map<String, JsonNode> wanted = specs(before);
        wanted.put(name, Json.tree(spec));
        return after.complete()
                && specs(after).equals(wanted)
                && after.configMaps().equals(before.configMaps());
    }

    private static Map<String, JsonNode> specs(AppFile file) {
        Map<String, JsonNode> specs = new HashMap<>();
        file.apps()
                .forEach(app ->
                        specs.putIfAbsent(app.name(), Json.tree(app.stored().spec())));
        return specs;
    }

    private static Path freeBackupName(Path file) {
        return IntStream.iterate(1, number -> number + 1)
                .mapToObj(number -> file.resolveSibling(file.getFileName() + "." + number + ".bak"))
                .filter(path -> Files.notExists(path, LinkOption.NOFOLLOW_LINKS))
                .findFirst()
                .orElseThrow();
    }

    /** The line of the field, or of its parent if the file lacks it, counted from 0. */
    private static int indexOf(AppDocument app, String field) {
        return app.locate(new Problem(field, ""), Finding.Severity.ERROR).line() - 1;
    }

    private static boolean hasContent(String line) {
        return !line.isBlank() && !line.stripLeading().startsWith("#");
    }

    private static int depth(String line) {
        return line.length() - line.stripLeading().length();
    }
}
