package dev.podbroker.certs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.podbroker.catalog.AppRules;
import dev.podbroker.settings.SettingsException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Where one certificate and its key come from.
 *
 * @param name what messages call it
 * @param reader gives the text as it is now, may block, and throws an exception that says why if it cannot
 */
public record CertificateSource(String name, Supplier<Pem> reader) {
    /** As much as a Secret can hold. */
    private static final int LARGEST_FILE = 1024 * 1024;

    /** A certificate chain, the server's own certificate first, and its private key. */
    public record Pem(String chain, String key) {
        /** From the entries of a Secret. */
        static Pem of(Map<String, String> entries) {
            return new Pem(entry(entries, "tls.crt"), entry(entries, "tls.key"));
        }

        @Override
        public String toString() {
            return "Pem[withheld]";
        }
    }

    public static CertificateSource ofFiles(Path chain, Path key) {
        return new CertificateSource("the file " + chain, () -> new Pem(read(chain), read(key)));
    }

    /**
     * Only a Secret with one of the broker's own names will do. No controller copies those to a pod, whatever its own
     * settings are.
     *
     * @param setting the one that gave the name
     * @param open follows the Secret of a name, and gives its entries as they are now
     */
    public static CertificateSource ofSecret(
            String setting, String name, Function<String, Supplier<Map<String, String>>> open) {
        if (!name.startsWith(AppRules.PRIVATE_SECRET_PREFIX)) {
            throw new SettingsException(setting + ": the name " + name + " must begin with "
                    + AppRules.PRIVATE_SECRET_PREFIX + ", or an app could have the key copied to users' pods");
        }
        Supplier<Map<String, String>> secret = open.apply(name);
        return new CertificateSource("the Secret " + name, () -> Pem.of(secret.get()));
    }

    private static String entry(Map<String, String> entries, String key) {
        String value = entries.get(key);
        if (value == null) {
            throw new IllegalArgumentException("it has no entry " + key);
        }
        return value;
    }

    static String read(Path file) {
        if (!Files.isRegularFile(file)) {
            throw new IllegalArgumentException("there is no file " + file);
        }
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(LARGEST_FILE + 1);
            if (bytes.length > LARGEST_FILE) {
                throw new IllegalArgumentException(file + " is larger than 1 MiB");
            }
            return new String(bytes, ISO_8859_1);
        } catch (IOException e) {
            throw new UncheckedIOException(
                    file + " cannot be read: " + e.getClass().getSimpleName(), e);
        }
    }
}
