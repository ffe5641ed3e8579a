package dev.podbroker.install;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.podbroker.store.Digests;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class CertManagerManifestTest {
    private static final Version PINNED = new Version(1, 21, 1);
    private static final String SOUND = SmallCertManager.manifest("1.21.1");

    static Stream<Arguments> mistakes() {
        return Stream.of(
                Arguments.of(SmallCertManager.manifest("1.20.0"), "not of cert-manager v1.21.1"),
                Arguments.of(SOUND.replace("cert-manager-controller:", "miner:"), "quay.io/jetstack/miner"),
                Arguments.of(SOUND.replace("acmesolver:v1.21.1", "acmesolver:latest"), "acmesolver:latest"),
                Arguments.of(SOUND + "---\n{apiVersion: batch/v1, kind: Job, metadata: {name: x}}", "holds a Job"),
                Arguments.of(SOUND + SOUND, "twice"),
                Arguments.of(SOUND.replace("  namespace: cert-manager\n", ""), "no namespace for the Deployment"),
                Arguments.of(SOUND.replace("{name: cert-manager-webhook}", "{}"), "with no name"),
                Arguments.of(SOUND.replace("{name: cert-manager-webhook}", "{name: x, labels: [1]}"), "not a manifest"),
                Arguments.of(SmallCertManager.workload("1.21.1"), "lacks the CRD certificates"),
                Arguments.of("", "lacks the CRD"),
                Arguments.of("<html>Not found</html>", "no Kubernetes object"),
                Arguments.of("a: [", "not a manifest in YAML"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("mistakes")
    void aManifestThatIsNotThePinnedCertManagersIsRefused(String text, String words) {
        assertThatThrownBy(() -> new CertManagerManifest("the.yaml", PINNED, null).parse(text))
                .isInstanceOf(InstallException.class)
                .hasMessageStartingWith("the.yaml ")
                .hasMessageContaining(words);
    }

    @Test
    void anotherRegistryKeepsAnImagesDigest() {
        String digest = "@sha256:" + "0".repeat(64);

        List<Item> items = new CertManagerManifest("the.yaml", PINNED, "mirror.example")
                .parse(SOUND.replace("controller:v1.21.1", "controller:v1.21.1" + digest));

        assertThat(items.stream()
                        .map(item -> item.at("/spec/template/spec/containers/0/image")
                                .asString("")))
                .contains("mirror.example/cert-manager-controller:v1.21.1" + digest);
    }

    @Test
    void aPackedFileIsUnpackedUpToTheLimit(@TempDir Path folder) throws IOException {
        assertThat(ManifestSource.read(packed(folder, SOUND))).isEqualTo(SOUND);
        assertThatThrownBy(() -> ManifestSource.read(packed(folder, " ".repeat(9 << 20))))
                .hasMessageContaining("larger than 8 MiB");
    }

    @Test
    void aDownloadFollowsRedirectsAndMustHaveThePinnedChecksum() throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/release", exchange -> {
            exchange.getResponseHeaders().add("Location", "/asset");
            exchange.sendResponseHeaders(302, -1);
            exchange.close();
        });
        server.createContext("/asset", exchange -> {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(SOUND.getBytes(UTF_8));
            exchange.close();
        });
        server.start();
        try {
            URI base = URI.create("http://127.0.0.1:" + server.getAddress().getPort());

            assertThat(download(base.resolve("/release"), SOUND)).isEqualTo(SOUND);
            assertThatThrownBy(() -> download(base.resolve("/release"), SOUND + " "))
                    .isInstanceOf(InstallException.class)
                    .hasMessageContaining("has the SHA-256 " + Digests.sha256(SOUND));
            assertThatThrownBy(() -> download(base.resolve("/absent"), SOUND))
                    .isInstanceOf(IOException.class)
                    .hasMessageContaining("HTTP 404");
        } finally {
            server.stop(0);
        }
    }

    private static String download(URI url, String expected) throws IOException {
        return ManifestSource.download(new Release(PINNED, PINNED, PINNED, url, Digests.sha256(expected)));
    }

    private static Path packed(Path folder, String text) throws IOException {
        Path file = folder.resolve("cert-manager.yaml.gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
            out.write(text.getBytes(UTF_8));
        }
        return file;
    }
}
