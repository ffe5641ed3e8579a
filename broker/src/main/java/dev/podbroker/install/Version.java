package dev.podbroker.install;

import static java.util.Objects.requireNonNullElse;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import java.util.Comparator;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The three numbers of a release. A suffix, such as {@code -gke.100}, does not count. */
record Version(int major, int minor, int patch) implements Comparable<Version> {
    private static final Pattern FORM = Pattern.compile("v?(\\d{1,9})\\.(\\d{1,9})\\.(\\d{1,9})([-+].*)?");
    private static final Comparator<Version> ORDER = Comparator.comparingInt(Version::major)
            .thenComparingInt(Version::minor)
            .thenComparingInt(Version::patch);

    static Optional<Version> parse(@Nullable String text) {
        Matcher parts = FORM.matcher(requireNonNullElse(text, ""));
        return parts.matches()
                ? Optional.of(new Version(
                        Integer.parseInt(parts.group(1)),
                        Integer.parseInt(parts.group(2)),
                        Integer.parseInt(parts.group(3))))
                : Optional.empty();
    }

    boolean isBefore(Version other) {
        return compareTo(other) < 0;
    }

    /** Whether a whole minor release lies between this one and a later one. */
    boolean isFarBehind(Version later) {
        return isBefore(new Version(later.major, later.minor - 1, 0));
    }

    @Override
    public int compareTo(Version other) {
        return ORDER.compare(this, other);
    }

    @Override
    public String toString() {
        return major + "." + minor + "." + patch;
    }
}
