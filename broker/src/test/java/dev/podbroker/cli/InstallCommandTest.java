package dev.podbroker.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What `install` decides before it looks for a cluster. */
class InstallCommandTest {
    private final StringWriter err = new StringWriter();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --namespace=Not_A_Label | --namespace must be a DNS label
            --cert-manager-registry=mirror.example | need --cert-manager too
            --cert-manager --cert-manager-registry=https://mirror.example/ | no scheme or final slash
            --cert-manager --cert-manager-manifest=absent.yaml | absent.yaml is not a file
            --cert-manager --cert-manager-timeout=0 | at least 1 second
            --print-crds=crds --dry-run | takes no other option
            """)
    void aMistakeInTheOptionsIsNamed(String options, String words) {
        assertThat(install(options.split(" ", -1))).isEqualTo(2);
        assertThat(err.toString()).contains(words);
    }

    @Test
    void theCrdsArePrintedToAFolderAndNotOverAFile(@TempDir Path folder) {
        Path users = folder.resolve("new/brokerusers.gcp.solutions.yaml");

        assertThat(install("--print-crds", users.getParent().toString())).isZero();
        assertThat(install("--print-crds", users.toString())).isEqualTo(1);

        assertThat(users).content(UTF_8).contains("CustomResourceDefinition");
        assertThat(err.toString()).contains("cannot write the CRDs to " + users);
    }

    private int install(String... options) {
        return PodBroker.commandLine()
                .setOut(new PrintWriter(new StringWriter()))
                .setErr(new PrintWriter(err, true))
                .execute(Stream.concat(Stream.of("install"), Stream.of(options)).toArray(String[]::new));
    }
}
