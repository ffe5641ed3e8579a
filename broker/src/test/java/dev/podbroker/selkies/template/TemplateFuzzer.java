package dev.podbroker.selkies.template;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;

/** The target of {@code -Pfuzz}, and of the seeded properties: any text renders, or fails with one of its lines. */
public final class TemplateFuzzer {
    private static final List<String> FUNCTIONS = List.copyOf(Functions.ALL.names());

    private TemplateFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        String source = new String(input, UTF_8);
        check(source);
        // Random text seldom gets as far as a function, so the first byte also picks one.
        if (input.length > 0) {
            check("{{" + FUNCTIONS.get(Byte.toUnsignedInt(input[0]) % FUNCTIONS.size()) + " " + source.substring(1)
                    + "}}");
        }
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
