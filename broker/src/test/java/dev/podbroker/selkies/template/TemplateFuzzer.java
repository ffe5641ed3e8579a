package dev.podbroker.selkies.template;

import static java.nio.charset.StandardCharsets.UTF_8;

/** The target of {@code -Pfuzz}, and of the seeded properties: any text renders, or fails with one of its lines. */
public final class TemplateFuzzer {
    private TemplateFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        check(new String(input, UTF_8));
    }

    static void check(String source) {
        try {
            Sample.render(source);
        } catch (TemplateException e) {
            long lines = source.chars().filter(c -> c == '\n').count() + 1;
            if (e.line() < 1 || e.line() > lines) {
                throw new AssertionError("the template has no line " + e.line(), e);
            }
        }
    }
}
