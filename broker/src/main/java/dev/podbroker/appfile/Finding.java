package dev.podbroker.appfile;

import com.google.re2j.Pattern;
import java.nio.file.Path;
import org.apache.commons.text.StringEscapeUtils;

/**
 * A remark about one place in a file.
 *
 * @param line counted from 1; 0 when the remark is about no one line
 * @param field a path such as {@code spec.nodeTiers[0].name}; empty when the remark is about no one field
 */
public record Finding(Path file, int line, String field, Severity severity, String message) {
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}\\x{A0}]");

    public enum Severity {
        ERROR,
        WARNING
    }

    /** An error about a file or folder as a whole. */
    public static Finding about(Path file, String message) {
        return new Finding(file, 0, "", Severity.ERROR, message);
    }

    public boolean isError() {
        return severity == Severity.ERROR;
    }

    /** Always one line. Characters that cannot be seen are spelt out, since they may be the mistake. */
    @Override
    public String toString() {
        String text = file + (line > 0 ? ":" + line : "") + ": " + (isError() ? "" : "warning: ")
                + (field.isEmpty() ? "" : field + ": ") + message;
        StringBuilder visible = new StringBuilder();
        text.codePoints()
                .mapToObj(Character::toString)
                .forEach(character -> visible.append(
                        CONTROL.matches(character) ? StringEscapeUtils.escapeJava(character) : character));
        return visible.toString();
    }
}
