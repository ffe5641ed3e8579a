package dev.podbroker.local;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AppsFolderTest {
    private static final Duration STEP = Duration.ofMillis(250);

    private final List<String> errors = new ArrayList<>();
    private Path root;
    private AppsFolder folder;
    private long now;

    @BeforeEach
    void watchOneApp(@TempDir Path parent) throws IOException {
        root = Files.createDirectory(parent.resolve("apps"));
        folder = new AppsFolder(root, root.resolve("data/homes"), errors::add);
        write("notes.yaml", app("notes", "First"));
        assertThat(settled()).isEqualTo(Map.of("notes", "First"));
    }

    static String app(String name, String displayName) {
        return """
                apiVersion: gcp.solutions/v1
                kind: BrokerAppConfig
                metadata: {name: %s}
                spec:
                  displayName: %s
                  container: {command: [sh]}
                """.formatted(name, displayName);
    }

    @Test
    void aFileIsNotReadWhileItIsBeingWritten() throws IOException {
        for (String written : List.of("S", "Sec", "Second")) {
            write("notes.yaml", app("notes", written));
            assertThat(look()).isEqualTo(Map.of("notes", "First"));
        }
        assertThat(look()).isEqualTo(Map.of("notes", "Second"));
    }

    @Test
    void anEditThatKeepsSizeAndTimestampIsSeen() throws IOException {
        // As late as a coarse timestamp can be, which leaves a slow machine the most time.
        FileTime timestamp = FileTime.from(Instant.now().plusSeconds(2));
        Files.setLastModifiedTime(write("notes.yaml", app("notes", "Again")), timestamp);
        assertThat(List.of(look(), look())).contains(Map.of("notes", "Again"));

        Files.setLastModifiedTime(write("notes.yaml", app("notes", "Other")), timestamp);

        assertThat(settled()).isEqualTo(Map.of("notes", "Other"));
    }

    @Test
    void aSaveThatMovesTheFileAsideRemovesNothing() throws IOException {
        write("other.yaml", app("notes", "Namesake"));
        settled();
        Files.move(root.resolve("notes.yaml"), root.resolve("notes.yaml~"));
        assertThat(List.of(look(), look())).containsOnly(Map.of("notes", "First"));

        write("notes.yaml", app("notes", "Second"));

        assertThat(looks()).containsExactly(Map.of("notes", "First"), Map.of("notes", "Second"));
    }

    @Test
    void anAppThatMovesToAnotherFileIsNeverAbsent() throws IOException {
        write("notes.yaml", "# moved\n");
        assertThat(List.of(look(), look())).containsOnly(Map.of("notes", "First"));
        write("moved.yaml", app("notes", "First"));
        assertThat(looks()).containsExactly(Map.of("notes", "First"));

        Files.move(root.resolve("moved.yaml"), root.resolve("renamed.yaml"));

        assertThat(looks()).containsExactly(Map.of("notes", "First"));
        assertThat(errors).isEmpty();
    }

    @Test
    void aSyntaxErrorKeepsTheLastGoodVersionAndIsReportedOnce() throws IOException {
        Path file = write("notes.yaml", app("notes", "Second") + "\tbroken: [\n");
        write("new.yaml", app("new", "New"));

        assertThat(settled()).isEqualTo(Map.of("notes", "First", "new", "New"));
        assertThat(errors).singleElement().asString().startsWith(file + ":7: ");

        write("notes.yaml", app("notes", "Third"));
        assertThat(settled()).containsEntry("notes", "Third");
    }

    @Test
    void anEmptyOrUnreadableFileKeepsItsApps() throws IOException {
        Path file = write("notes.yaml", "");
        assertThat(looks()).containsExactly(Map.of("notes", "First"));

        Files.delete(file);
        Files.createSymbolicLink(file, root.resolve("nowhere"));

        assertThat(looks()).containsExactly(Map.of("notes", "First"));
        assertThat(errors).hasSize(2).allMatch(error -> error.startsWith(file.toString()));
    }

    @Test
    void aFolderThatCannotBeListedKeepsItsApps() throws IOException {
        Path aside = Files.move(root, root.resolveSibling("aside"));
        assertThat(looks()).containsExactly(Map.of("notes", "First"));
        assertThat(errors).singleElement().asString().contains(root + " does not exist");

        Files.move(aside, root);

        assertThat(looks()).containsExactly(Map.of("notes", "First"));
    }

    @Test
    void deletingAFileOrCommentingItOutRemovesItsApps() throws IOException {
        write("other.yaml", app("other", "Other"));
        settled();

        Files.delete(root.resolve("notes.yaml"));
        write("other.yaml", app("other", "Other").replaceAll("(?m)^", "# "));

        assertThat(settled()).isEmpty();
        assertThat(errors).isEmpty();
    }

    @Test
    void theFirstFileKeepsANameUntilItGoes() throws IOException {
        Path copy = write("a copy.yaml", app("notes", "Copy"));
        assertThat(looks()).containsExactly(Map.of("notes", "First"));
        assertThat(errors).singleElement().asString().contains(copy.toString(), "notes.yaml", "ignored");

        Files.delete(root.resolve("notes.yaml"));

        assertThat(looks()).containsExactly(Map.of("notes", "First"), Map.of("notes", "Copy"));
    }

    @Test
    void aMisspeltFieldMakesTheAppFaultyAndIsReportedWithItsLine() throws IOException {
        Path file = write("notes.yaml", app("notes", "First") + "  authorisedUsers: [ada@example.com]\n");

        assertThat(settled()).isEqualTo(Map.of("notes", "faulty"));
        assertThat(errors).singleElement().asString().startsWith(file + ":7: ");
    }

    @Test
    void filesInUsersHomesAreNoApps() throws IOException {
        Files.createDirectories(root.resolve("data/homes/one"));
        write("data/homes/one/app.yaml", app("saved", "Saved"));

        assertThat(settled()).containsOnlyKeys("notes");
    }

    private Path write(String name, String content) throws IOException {
        return Files.writeString(root.resolve(name), content);
    }

    /** The display name of each app, one poll later. */
    private Map<String, String> look() {
        now += STEP.toNanos();
        Map<String, String> names = new HashMap<>();
        folder.look(now)
                .apps()
                .forEach((name, app) -> names.put(
                        name, app.stored().fault() == null ? app.stored().spec().displayName : "faulty"));
        return names;
    }

    /** The different views that ten seconds of polls give. */
    private List<Map<String, String>> looks() {
        return Stream.generate(this::look).limit(40).distinct().toList();
    }

    private Map<String, String> settled() {
        looks();
        return look();
    }
}
