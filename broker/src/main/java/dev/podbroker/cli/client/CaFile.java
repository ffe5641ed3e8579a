package dev.podbroker.cli.client;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.podbroker.certs.Pems;
import dev.podbroker.settings.SettingsException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.util.List;

/** Reads what {@code --ca-file} names. */
public final class CaFile {
    private CaFile() {}

    public static List<X509Certificate> read(Path file) {
        try {
            return Pems.certificates(Files.readString(file, ISO_8859_1));
        } catch (IOException e) {
            throw new SettingsException(
                    "--ca-file " + file + " cannot be read: " + e.getClass().getSimpleName());
        } catch (IllegalArgumentException e) {
            throw new SettingsException("--ca-file " + file + ": " + e.getMessage());
        }
    }
}
