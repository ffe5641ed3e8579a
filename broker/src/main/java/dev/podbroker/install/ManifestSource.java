package dev.podbroker.install;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podbroker.store.Digests;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;

/** Gets the text of cert-manager's manifest. */
final class ManifestSource {
    /** Several times the size of the real one, and still little for the hook's heap. */
    private static final int LARGEST = 8 * 1024 * 1024;

    private static final int SILENCE_MILLIS = 30_000;

    private ManifestSource() {}

    /** A name that ends in .gz is unpacked, since the plain file hardly fits into a ConfigMap. */
    static String read(Path file) {
        try (InputStream stored = Files.newInputStream(file);
                InputStream in = file.toString().endsWith(".gz") ? new GZIPInputStream(stored) : stored) {
            return text(in, file);
        } catch (IOException e) {
            throw new InstallException("cannot read " + file + ": " + e, e);
        }
    }

    /**
     * Follows redirects, though never from https to http.
     *
     * @throws IOException if it cannot be had. One that is not the pinned file is an {@link InstallException}
     */
    static String download(Release release) throws IOException {
        URI url = release.certManagerUrl();
        HttpURLConnection connection = (HttpURLConnection) url.toURL().openConnection();
        connection.setConnectTimeout(SILENCE_MILLIS);
        connection.setReadTimeout(SILENCE_MILLIS);
        try {
            if (connection.getResponseCode() != HttpURLConnection.HTTP_OK) {
                throw new IOException("the answer was HTTP " + connection.getResponseCode());
            }
            String text = text(connection.getInputStream(), url);
            String sum = Digests.sha256(text);
            if (!sum.equals(release.certManagerSha256())) {
                throw new InstallException(url + " has the SHA-256 " + sum + ", where " + release.certManagerSha256()
                        + " is expected; give a copy that you trust with --cert-manager-manifest");
            }
            return text;
        } finally {
            connection.disconnect();
        }
    }

    private static String text(InputStream in, Object origin) throws IOException {
        byte[] bytes = in.readNBytes(LARGEST + 1);
        if (bytes.length > LARGEST) {
            throw new InstallException(origin + " is larger than 8 MiB");
        }
        return new String(bytes, UTF_8);
    }
}
