package dev.podbroker.appfile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.crds.AppSpec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Writes app files for a test and reads them back. */
final class AppFiles {
    /** Five lines, so the first field that follows is on line 6. */
    static final String HEAD = """
            apiVersion: gcp.solutions/v1
            kind: BrokerAppConfig
            metadata: {name: demo}
            spec:
              defaultRepo: example.com/demo
            """;

    static final String SOUND = HEAD + "  container: {port: 8080}\n";

    private final Path file;

    AppFiles(Path folder) {
        file = folder.resolve("app.yaml");
    }

    AppFile read(byte[] content) {
        try {
            return AppFile.read(Files.write(file, content));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    AppFile read(String content) {
        return read(content.getBytes(UTF_8));
    }

    /** An app with these fields from line 6 on, and a container if they give none. */
    AppFile withSpec(String fields) {
        return read(HEAD + fields.indent(2) + (fields.contains("container:") ? "" : "  container: {port: 8080}\n"));
    }

    static AppSpec specOf(AppFile file) {
        assertThat(file.allFindings()).noneMatch(Finding::isError);
        assertThat(file.apps()).hasSize(1);
        return file.apps().get(0).stored().spec();
    }

    /** The findings as they are printed, less the file's name. */
    static List<String> said(AppFile file) {
        return file.allFindings().stream()
                .map(finding -> finding.toString()
                        .substring(file.path().toString().length() + 1)
                        .strip())
                .toList();
    }
}
