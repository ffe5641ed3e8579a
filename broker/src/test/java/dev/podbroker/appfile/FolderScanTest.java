package dev.podbroker.appfile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FolderScanTest {
    @TempDir
    private Path folder;

    @Test
    void findsYamlAndSkipsHiddenFilesAndLeftovers() throws IOException {
        create(
                "b.yml",
                "a/app.YAML",
                "a/notes.md",
                ".git/x.yaml",
                ".#b.yml",
                "#b.yml",
                "b.yml~",
                "~$b.yml",
                "b.yml.swp");

        assertThat(found(folder)).containsExactly("a/app.YAML", "b.yml");
    }

    @Test
    void followsLinksButNotInCircles() throws IOException {
        create(".data/app.yaml");
        Files.createSymbolicLink(folder.resolve("linked"), folder.resolve(".data"));
        Files.createSymbolicLink(folder.resolve("loop"), folder);
        Files.createSymbolicLink(folder.resolve("dangling.yaml"), folder.resolve("gone"));

        assertThat(found(folder)).containsExactly("dangling.yaml", "linked/app.yaml");
        assertThat(found(folder.resolve(".data"))).containsExactly("app.yaml");
    }

    @Test
    void stopsAtItsDepth() throws IOException {
        String deepest = "d/".repeat(FolderScan.MAX_DEPTH);
        create(deepest + "in.yaml", deepest + "d/out.yaml");

        assertThat(found(folder)).containsExactly(deepest + "in.yaml");
    }

    @Test
    void aMissingFolderIsNotAnEmptyOne() {
        assertThatThrownBy(() -> AppFile.filesUnder(folder.resolve("gone"))).isInstanceOf(NoSuchFileException.class);
    }

    private void create(String... names) throws IOException {
        for (String name : names) {
            Files.createDirectories(folder.resolve(name).getParent());
            Files.createFile(folder.resolve(name));
        }
    }

    private static List<String> found(Path root) throws IOException {
        return AppFile.filesUnder(root).stream()
                .map(file -> root.relativize(file).toString())
                .toList();
    }
}
