package dev.podbroker.selkies.template;

/**
 * A piece of a template.
 *
 * @param joined whether it follows the token before it without a space
 */
record Token(Kind kind, String text, int line, boolean joined) {
    enum Kind {
        TEXT,
        OPEN,
        CLOSE,
        WORD,
        FIELD,
        VARIABLE,
        DOT,
        NUMBER,
        STRING,
        CHARACTER,
        DECLARE,
        ASSIGN,
        COMMA,
        PIPE,
        LEFT,
        RIGHT,
        END_OF_FILE
    }

    boolean isWord(String word) {
        return kind == Kind.WORD && text.equals(word);
    }
}
