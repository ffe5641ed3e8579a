package dev.podbroker.appfile;

import dev.podbroker.appfile.Finding.Severity;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Collects the findings of one document, and the paths of the fields that they leave unread. */
final class Remarks {
    private final Path file;
    private final List<Finding> findings = new ArrayList<>();
    private final Set<String> gaps = new HashSet<>();

    Remarks(Path file) {
        this.file = file;
    }

    void error(int line, String field, String message) {
        findings.add(new Finding(file, line, field, Severity.ERROR, message));
    }

    /** An error after which the field has no value. */
    void unread(int line, String field, String message) {
        error(line, field, message);
        gap(field);
    }

    void warning(int line, String field, String message) {
        findings.add(new Finding(file, line, field, Severity.WARNING, message));
    }

    void gap(String field) {
        gaps.add(field);
    }

    void repeats(Value.Fields mapping, Place place) {
        for (Value.Repeat repeat : mapping.repeats()) {
            String hint = place.parent() == null ? "; is a --- missing between two documents?" : "";
            error(
                    repeat.line(),
                    place.pathOf(repeat.key()),
                    "is given twice, first on line " + repeat.firstLine() + hint);
        }
    }

    Set<String> gaps() {
        return gaps;
    }

    List<Finding> findings() {
        return findings.stream().sorted(Comparator.comparingInt(Finding::line)).toList();
    }

    List<Finding> errors() {
        return findings().stream().filter(Finding::isError).toList();
    }
}
