package dev.podbroker.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Collectors;

/** A reference page that a test writes from the code, and then holds against it. */
public final class GeneratedPage {
    private static final String REWRITE =
            "mvn -Dquick test -Dtest='*ReferenceTest' -Dsurefire.failIfNoSpecifiedTests=false -Ddocs.write=true";

    private final Path file;
    private final String source;
    private final StringBuilder text = new StringBuilder();

    public GeneratedPage(String name, String source) {
        this.file = Page.ROOT.resolve("docs").resolve(name);
        this.source = source;
        text.append("<!-- Generated from " + source + ". To rewrite it, see testing.md. -->\n");
    }

    public void paragraph(String markdown) {
        text.append('\n').append(markdown.strip()).append('\n');
    }

    public void table(String... headings) {
        text.append('\n');
        row(headings);
        text.append("|---".repeat(headings.length)).append("|\n");
    }

    public void row(String... cells) {
        text.append(Arrays.stream(cells)
                .map(cell -> cell.replace("|", "\\|").replace('\n', ' '))
                .collect(Collectors.joining(" | ", "| ", " |\n")));
    }

    /** Plain text, such that Markdown shows it as it is. Whatever is in backticks already stays so. */
    public static String prose(String plain) {
        String[] parts = plain.split("`", -1);
        for (int i = 0; i < parts.length; i += 2) {
            parts[i] = parts[i].replaceAll("[<*\\[$~]", "\\\\$0");
        }
        return String.join("`", parts);
    }

    public static String code(Object literal) {
        return "`" + literal + "`";
    }

    public void requireCurrent() throws IOException {
        if (Boolean.getBoolean("docs.write")) {
            Files.writeString(file, text);
        }
        assertThat(file)
                .as("docs/%s must follow %s. Make your change there, then run: %s", file.getFileName(), source, REWRITE)
                .hasContent(text.toString());
    }
}
