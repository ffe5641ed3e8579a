package dev.podbroker.appfile;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import org.snakeyaml.engine.v2.common.Anchor;
import org.snakeyaml.engine.v2.composer.Composer;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.resolver.ScalarResolver;
import org.snakeyaml.engine.v2.scanner.StreamReader;
import org.snakeyaml.engine.v2.schema.FailsafeSchema;

/** The documents of one file, in order. Each method throws {@link UnreadableException} at the first obstacle. */
final class YamlDocuments {
    /** The most that the API server takes in one request. */
    private static final int MAX_MEBIBYTES = 3;

    private static final int MAX_BYTES = MAX_MEBIBYTES << 20;

    private static final LoadSettings SETTINGS = LoadSettings.builder()
            .setSchema(new FailsafeSchema() {
                @Override
                public ScalarResolver getScalarResolver() {
                    return (text, plain) -> plain ? Expansion.UNQUOTED : Tag.STR;
                }
            })
            // Expansion bounds what the aliases amount to, which their number does not tell.
            .setMaxAliasesForCollections(Integer.MAX_VALUE)
            .setAllowNonScalarKeys(true)
            .build();

    private final String text;
    private final StreamReader stream;
    private final Composer composer;
    private final Expansion expansion = new Expansion();

    YamlDocuments(Path file) {
        this(textOf(file));
    }

    YamlDocuments(String text) {
        this.text = text;
        stream = new StreamReader(SETTINGS, text);
        composer = new ShallowComposer(stream);
    }

    Optional<Value> next() {
        return compose().map(expansion::expand);
    }

    private Optional<Node> compose() {
        try {
            return composer.hasNext() ? Optional.of(composer.next()) : Optional.empty();
        } catch (UnreadableException e) {
            throw e;
        } catch (MarkedYamlEngineException e) {
            throw new UnreadableException(
                    lineOf(e.getProblemMark()), "is not valid YAML: " + e.getProblem() + contextOf(e));
        } catch (ReaderException e) {
            long breaks = text.codePoints()
                    .takeWhile(c -> c != e.getCodePoint())
                    .filter(c -> c == '\n')
                    .count();
            throw new UnreadableException(
                    (int) breaks + 1,
                    "holds the character U+%04X, which YAML does not allow".formatted(e.getCodePoint()));
        } catch (RuntimeException e) {
            // Some bad input, such as an escape beyond Unicode, leaves the parser as an exception of the JDK's.
            throw new UnreadableException(stream.getLine() + 1, "is not valid YAML: " + e.getMessage());
        }
    }

    private static String contextOf(MarkedYamlEngineException failure) {
        int start = lineOf(failure.getContextMark());
        return start == 0 || start == lineOf(failure.getProblemMark())
                ? ""
                : " (" + failure.getContext() + " that starts on line " + start + ")";
    }

    static int lineOf(Optional<Mark> mark) {
        return mark.map(at -> at.getLine() + 1).orElse(0);
    }

    private static String textOf(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new UnreadableException(0, "is larger than " + MAX_MEBIBYTES + " MiB");
            }
            StringWriter text = new StringWriter();
            new YamlUnicodeReader(new ByteArrayInputStream(bytes)).transferTo(text);
            return text.toString();
        } catch (NoSuchFileException e) {
            throw new UnreadableException(0, "does not exist");
        } catch (AccessDeniedException e) {
            throw new UnreadableException(0, "cannot be read: permission denied");
        } catch (CharacterCodingException e) {
            throw new UnreadableException(0, "is not Unicode text; save it as UTF-8");
        } catch (IOException e) {
            throw new UnreadableException(0, "cannot be read: " + e.getMessage());
        }
    }

    /** The library recurses for each level of nesting, and has no limit of its own. */
    private static final class ShallowComposer extends Composer {
        private int depth;

        ShallowComposer(StreamReader stream) {
            super(SETTINGS, new ParserImpl(SETTINGS, stream));
        }

        @Override
        protected SequenceNode composeSequenceNode(Optional<Anchor> anchor) {
            return deeper(() -> super.composeSequenceNode(anchor));
        }

        @Override
        protected Node composeMappingNode(Optional<Anchor> anchor) {
            return deeper(() -> super.composeMappingNode(anchor));
        }

        private <T> T deeper(Supplier<T> compose) {
            Expansion.checkDepth(++depth, lineOf(parser.peekEvent().getStartMark()));
            T node = compose.get();
            depth--;
            return node;
        }
    }
}
