package dev.podbroker.web;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.podbroker.settings.SettingsException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Base64;

/** Reads the picture that {@code broker.brand.logo} names. */
final class Logo {
    static final int MOST_BYTES = 256 * 1024;

    private static final String BASE64 = ";base64,";

    private Logo() {}

    static byte[] read(String setting) {
        byte[] content = setting.startsWith("data:") ? decode(setting) : load(setting);
        if (content.length > MOST_BYTES) {
            throw unusable("is larger than " + MOST_BYTES / 1024 + " KiB");
        }
        return content;
    }

    /** Goes by the content, as browsers are told not to guess. */
    static String fileName(byte[] content) {
        String text = new String(content, ISO_8859_1);
        if (text.startsWith("\u0089PNG")) {
            return "logo.png";
        }
        if (text.startsWith("\u00ff\u00d8\u00ff")) {
            return "logo.jpg";
        }
        if (text.contains("<svg") && text.contains("http://www.w3.org/2000/svg")) {
            return "logo.svg";
        }
        throw unusable("is not a PNG, a JPEG, or an SVG with its xmlns");
    }

    private static byte[] decode(String url) {
        int mark = url.indexOf(BASE64);
        if (mark < 0) {
            throw unusable("must begin like data:image/png;base64, if it is a data: URL");
        }
        try {
            return Base64.getDecoder()
                    .decode(url.substring(mark + BASE64.length()).replaceAll("\\s", ""));
        } catch (IllegalArgumentException e) {
            throw unusable("is not base64: " + e.getMessage());
        }
    }

    private static byte[] load(String file) {
        try (InputStream in = Files.newInputStream(Path.of(file))) {
            return in.readNBytes(MOST_BYTES + 1);
        } catch (IOException | InvalidPathException e) {
            throw unusable("cannot be read: " + e);
        }
    }

    private static SettingsException unusable(String why) {
        return new SettingsException("broker.brand.logo " + why);
    }
}
