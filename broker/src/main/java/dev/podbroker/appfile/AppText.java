package dev.podbroker.appfile;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.representer.StandardRepresenter;

/**
 * A text that is meant to hold one app and nothing else.
 *
 * @param app null if it holds none that has a name, or holds more
 */
public record AppText(String yaml, @Nullable AppDocument app, List<Finding> findings) {
    private static final Path NO_FILE = Path.of("app.yaml");
    private static final DumpSettings BLOCKS = DumpSettings.builder()
            .setDefaultFlowStyle(FlowStyle.BLOCK)
            .setIndicatorIndent(2)
            .setIndentWithIndicator(true)
            .setSplitLines(false)
            .build();

    public static AppText read(String yaml) {
        AppFile file = AppFileReader.read(NO_FILE, () -> new YamlDocuments(yaml));
        if (!file.complete()) {
            return new AppText(yaml, null, file.allFindings());
        }
        List<Value> documents = documentsOf(yaml);
        if (documents.size() > 1) {
            return refused(yaml, documents.get(1).line(), "a second document begins here; the editor takes one app");
        }
        if (file.apps().size() != 1 || documents.get(0).field("items").isPresent()) {
            int line = documents.isEmpty() ? 1 : Draft.lineOfField(documents.get(0), "kind");
            return refused(yaml, line, "the text must be one " + Shapes.APP_KIND);
        }
        return new AppText(yaml, file.apps().get(0), file.allFindings());
    }

    /** Whether it is YAML at all. */
    public boolean readable() {
        try {
            var unused = documentsOf(yaml);
            return true;
        } catch (UnreadableException e) {
            return false;
        }
    }

    /** Maps, lists and scalars as block YAML, with quotes only where the reader would mistake a text without them. */
    public static String write(Map<String, ?> resource) {
        return new Dump(BLOCKS, new SparingQuotes()).dumpToString(resource);
    }

    private static AppText refused(String yaml, int line, String message) {
        return new AppText(yaml, null, List.of(new Finding(NO_FILE, line, "", Finding.Severity.ERROR, message)));
    }

    private static List<Value> documentsOf(String yaml) {
        YamlDocuments documents = new YamlDocuments(yaml);
        return Stream.generate(documents::next)
                .takeWhile(Optional::isPresent)
                .flatMap(Optional::stream)
                .filter(document -> !document.isNull())
                .toList();
    }

    private static final class SparingQuotes extends StandardRepresenter {
        SparingQuotes() {
            super(BLOCKS);
            representers.put(String.class, text -> representScalar(Tag.STR, (String) text, styleOf((String) text)));
        }

        private static ScalarStyle styleOf(String text) {
            if (text.contains("\n")) {
                return ScalarStyle.LITERAL;
            }
            return ScalarType.of(text) == ScalarType.STRING && !text.equals("<<")
                    ? ScalarStyle.PLAIN
                    : ScalarStyle.DOUBLE_QUOTED;
        }
    }
}
