package dev.podbroker.install;

import com.google.re2j.Pattern;
import dev.podbroker.settings.SettingsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How cert-manager is installed.
 *
 * @param manifest a copy of the pinned version's manifest, or null to download it
 * @param registry takes the place of everything before an image's last slash, or null
 * @param timeout for its pods to roll out, and again for it to issue a certificate
 */
public record CertManagerOptions(
        @Nullable Path manifest, @Nullable String registry, Duration timeout) {
    private static final Pattern REGISTRY =
            Pattern.compile("[A-Za-z0-9][-.A-Za-z0-9]*(:[0-9]{1,5})?(/[a-z0-9][-_.a-z0-9]*)*");

    public CertManagerOptions {
        if (registry != null && !REGISTRY.matches(registry)) {
            throw new SettingsException("--cert-manager-registry must be like registry.example.com/jetstack, with no"
                    + " scheme or final slash, not '" + registry + "'");
        }
        if (manifest != null && (!Files.isReadable(manifest) || Files.isDirectory(manifest))) {
            throw new SettingsException("--cert-manager-manifest " + manifest + " is not a file that can be read");
        }
        if (timeout.toSeconds() < 1) {
            throw new SettingsException("--cert-manager-timeout must be at least 1 second");
        }
    }
}
