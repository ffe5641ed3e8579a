package dev.podbroker.appfile;

import static dev.podbroker.appfile.AppFiles.SOUND;
import static dev.podbroker.appfile.AppFiles.said;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class UnreadableFilesTest {
    @TempDir
    private Path folder;

    static Stream<Arguments> contents() {
        String doubling = IntStream.range(0, 40)
                .mapToObj(i -> "a%d: &a%d [*a%d, *a%d]\n".formatted(i + 1, i + 1, i, i))
                .collect(Collectors.joining("", "a0: &a0 x\n", ""));
        return Stream.of(
                argumentSet("open quote", "a: 1\nb: 'open\nc: 3\n", "starts on line 2"),
                argumentSet("tab", "a:\n\tb: 1\n", "2: is not valid YAML"),
                argumentSet("unknown alias", "a: *b\n", "1: is not valid YAML: found undefined alias b"),
                argumentSet("escape beyond Unicode", "a: \"\\UFFFFFFFF\"\n", "1: is not valid YAML"),
                argumentSet("control character", "a: 1\nb: \0\n", "2: holds the character U+0000"),
                argumentSet("too large", "# padding\n".repeat(400_000), "is larger than 3 MiB"),
                argumentSet("too deep", "[".repeat(50_000), "nested more than 64 levels"),
                argumentSet("doubling aliases", doubling, "with its aliases written out"),
                argumentSet(
                        "long text aliased",
                        "- &a " + "x".repeat(100_000) + "\n- *a".repeat(100),
                        "with its aliases written out"),
                argumentSet("merge of itself", "a: &a {<<: *a}\n", "alias inside its own anchor"),
                argumentSet("merge of text", "a: {<<: b}\n", "<< merges mappings only"),
                argumentSet("no name", SOUND.replace("name: demo", "nmae: demo"), "did you mean name?"),
                argumentSet(
                        "no ---",
                        "kind: Service\nkind: BrokerAppConfig\n",
                        "2: kind: is given twice, first on line 1; is a --- missing"),
                argumentSet("List without items", "kind: List\nitmes: []\n", "a List needs a list of items"),
                argumentSet(
                        "near miss of a session", "kind: BrokerAppUserconfig\n", "did you mean BrokerAppUserConfig?"),
                argumentSet(
                        "misspelt ConfigMap",
                        "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, dtaa: {}}",
                        "did you mean data?"));
    }

    @ParameterizedTest
    @MethodSource("contents")
    void saysWhyAndIsNotComplete(String content, String why) {
        AppFile read = new AppFiles(folder).read(content);

        assertThat(said(read)).singleElement().asString().contains(why);
        assertThat(read.complete()).isFalse();
        assertThat(read.apps()).isEmpty();
        assertThat(read.configMaps()).isEmpty();
    }

    @Test
    void anAppThatLacksItsSeparatorIsNotTakenForAbsent() {
        AppFile read = new AppFiles(folder).read(SOUND + SOUND.replace("demo", "hidden"));

        assertThat(read.complete()).isFalse();
        assertThat(read.allFindings())
                .extracting(Finding::field)
                .containsExactly("apiVersion", "kind", "metadata", "spec");
        assertThat(read.apps()).singleElement().matches(app -> app.stored().spec() == null);
    }

    @Test
    void keepsTheAppsBeforeASyntaxError() {
        AppFile read = new AppFiles(folder).read(SOUND + "---\na: [\n");

        assertThat(read.apps()).extracting(AppDocument::name).containsExactly("demo");
        assertThat(read.complete()).isFalse();
    }

    @Test
    void refusesALegacyEncoding() {
        AppFile read = new AppFiles(folder).read((SOUND + "  displayName: Café\n").getBytes(ISO_8859_1));

        assertThat(said(read)).containsExactly("is not Unicode text; save it as UTF-8");
    }

    @Test
    void failedInputIsAFinding() {
        assertThat(said(AppFile.read(folder.resolve("gone.yaml")))).containsExactly("does not exist");
        assertThat(said(AppFile.read(folder))).singleElement().asString().startsWith("cannot be read");
    }

    @Test
    void anEmptyFileIsComplete() {
        assertThat(new AppFiles(folder).read("").complete()).isTrue();
    }
}
