package dev.podbroker.certs;

import dev.podbroker.settings.SettingsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Where the TLS profile comes from.
 *
 * @param name what messages call it
 * @param reader gives it as it is now, or nothing if none is set; may block, and throws an exception that says why if it
 *     cannot
 */
public record ProfileSource(String name, Supplier<Optional<TlsProfile>> reader) {
    public static final ProfileSource NONE = new ProfileSource("no source", Optional::empty);

    public static ProfileSource ofFile(Path file) {
        if (!Files.isRegularFile(file)) {
            throw new SettingsException("broker.tls.profile.file: there is no file " + file);
        }
        return new ProfileSource(
                "the file " + file, () -> Optional.of(ProfileReader.ofText(CertificateSource.read(file))));
    }
}
