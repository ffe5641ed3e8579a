package dev.podbroker.editor;

import dev.podbroker.appfile.Finding;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the editor says of a text.
 *
 * @param noObjects why there is no preview of a text that is valid
 */
public record Review(
        boolean valid,
        @Nullable String name,
        List<Remark> findings,
        List<Rendered> objects,
        @Nullable String noObjects) {
    /** The line is counted from 1, and is 0 for the text as a whole. */
    public record Remark(int line, String field, String severity, String message) {
        static Remark of(Finding finding) {
            return new Remark(
                    finding.line(), finding.field(), finding.isError() ? "error" : "warning", finding.message());
        }
    }

    public record Rendered(String kind, String name, String yaml) {}
}
