package dev.podbroker.local;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScratchTest {
    /** Root may remove anything, so the permissions tell only under another account. */
    @Test
    void aWarmInstancesFolderGoesWithWhatIsReadOnlyInItButNotWithWhatItLinksTo(@TempDir Path root) throws IOException {
        Scratch scratch = new Scratch(root.resolve("warm"));
        Path outside =
                Files.writeString(Files.createDirectory(root.resolve("outside")).resolve("notes"), "kept");
        Path modules = Files.createDirectories(scratch.home("spare").resolve("go/pkg/mod"));
        Files.writeString(modules.resolve("go.mod"), "module example");
        Files.createSymbolicLink(modules.resolve("link"), outside.getParent());
        Files.setPosixFilePermissions(modules, PosixFilePermissions.fromString("r-xr-xr-x"));

        scratch.remove("spare");

        assertThat(root.resolve("warm")).isEmptyDirectory();
        assertThat(outside).hasContent("kept");
    }
}
