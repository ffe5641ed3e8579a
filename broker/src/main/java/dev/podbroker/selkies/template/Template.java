package dev.podbroker.selkies.template;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A parsed template. It is immutable, and the same context always renders to the same text. */
public final class Template {
    /** No ConfigMap holds more. */
    private static final int LONGEST_SOURCE = 1 << 20;

    private final String file;
    private final Map<String, List<Node>> definitions;

    private Template(String file, Map<String, List<Node>> definitions) {
        this.file = file;
        this.definitions = definitions;
    }

    /**
     * Parses the text of one file.
     *
     * @throws TemplateException for bad syntax, or an unknown function, variable or template
     */
    public static Template parse(String file, String source) {
        if (source.length() > LONGEST_SOURCE) {
            throw new TemplateException(file, 1, "the template is longer than " + LONGEST_SOURCE + " characters");
        }
        return new Template(file, new Parser(file, new Tokens(file, new Lexer(file, source).tokens())).definitions());
    }

    public String render(@Nullable Object context) {
        return render(context, new Budget());
    }

    /**
     * Renders a copy of the context.
     *
     * @param context made of strings, booleans, numbers, lists, maps, null, {@link Struct} and {@link Pointer}
     * @throws TemplateException if an action fails or a limit is reached
     */
    public String render(@Nullable Object context, Budget budget) {
        return trace(context, budget).text();
    }

    /** Renders, and tells which line of the template each line comes from. */
    public Output trace(@Nullable Object context, Budget budget) {
        Object dot = Contexts.copy(context);
        budget.resume();
        try {
            return new Execution(file, definitions, budget).run(dot);
        } finally {
            budget.pause();
        }
    }
}
