package dev.podbroker.selkies.template;

import dev.podbroker.selkies.template.Token.Kind;
import java.util.ArrayList;
import java.util.List;

/** Cuts a template into tokens. Comments, and the space that trim markers remove, end here. */
final class Lexer {
    private static final String SPACE = " \t\r\n";

    private final String file;
    private final String source;
    private final List<Token> tokens = new ArrayList<>();
    private int at;
    private int line = 1;

    Lexer(String file, String source) {
        this.file = file;
        this.source = source;
    }

    List<Token> tokens() {
        for (int open = source.indexOf("{{"); open >= 0; open = source.indexOf("{{", at)) {
            boolean trims = source.startsWith("{{- ", open);
            text(open, trims);
            moveTo(open + (trims ? 4 : 2));
            if (source.startsWith("/*", at)) {
                comment();
            } else {
                action();
            }
        }
        text(source.length(), false);
        tokens.add(new Token(Kind.END_OF_FILE, "", line, false));
        return tokens;
    }

    private void text(int end, boolean trimmed) {
        int last = end;
        while (trimmed && last > at && SPACE.indexOf(source.charAt(last - 1)) >= 0) {
            last--;
        }
        if (last > at) {
            take(Kind.TEXT, last, false);
        }
    }

    private void comment() {
        int end = source.indexOf("*/", at + 2);
        if (end < 0) {
            throw error("unclosed comment");
        }
        moveTo(end + 2);
        if (!close()) {
            throw error("a comment must end right before }}");
        }
    }

    private void action() {
        tokens.add(new Token(Kind.OPEN, "{{", line, false));
        boolean joined = false;
        for (int last = line; ; last = line) {
            if (close()) {
                tokens.add(new Token(Kind.CLOSE, "}}", last, joined));
                return;
            }
            if (at == source.length() || is(at, "\r\n")) {
                throw error("unclosed action: }} must be on the line of its {{");
            }
            if (is(at, " \t")) {
                at++;
                joined = false;
            } else {
                token(joined);
                joined = true;
            }
        }
    }

    private boolean close() {
        if (source.startsWith(" -}}", at)) {
            int end = at + 4;
            while (is(end, SPACE)) {
                end++;
            }
            moveTo(end);
            return true;
        }
        boolean closes = source.startsWith("}}", at);
        at += closes ? 2 : 0;
        return closes;
    }

    private void token(boolean joined) {
        int first = source.codePointAt(at);
        if (source.startsWith(":=", at)) {
            take(Kind.DECLARE, at + 2, joined);
        } else if (is(at, "+-0123456789") || (first == '.' && is(at + 1, "0123456789"))) {
            take(Kind.NUMBER, endOfNumber(), joined);
        } else if (isWordPart(first)) {
            take(Kind.WORD, endOfWord(at), joined);
        } else {
            switch (first) {
                case '.' -> take(endOfWord(at + 1) == at + 1 ? Kind.DOT : Kind.FIELD, endOfWord(at + 1), joined);
                case '$' -> take(Kind.VARIABLE, endOfWord(at + 1), joined);
                case '"', '`' -> take(Kind.STRING, endOfQuote(), joined);
                case '\'' -> take(Kind.CHARACTER, endOfQuote(), joined);
                case '=' -> take(Kind.ASSIGN, at + 1, joined);
                case ',' -> take(Kind.COMMA, at + 1, joined);
                case '|' -> take(Kind.PIPE, at + 1, joined);
                case '(' -> take(Kind.LEFT, at + 1, joined);
                case ')' -> take(Kind.RIGHT, at + 1, joined);
                default -> throw error("unexpected " + Bytes.decode(Quoting.character(first, false)) + " in an action");
            }
        }
    }

    private int endOfWord(int from) {
        int end = from;
        while (end < source.length() && isWordPart(source.codePointAt(end))) {
            end = source.offsetByCodePoints(end, 1);
        }
        return end;
    }

    /** Takes all that could belong to a number, and leaves the judging to {@link Literals}. */
    private int endOfNumber() {
        int end = endOfWord(at + 1);
        while (is(end, ".+-")) {
            end = endOfWord(end + 1);
        }
        return end;
    }

    private int endOfQuote() {
        char quote = source.charAt(at);
        boolean raw = quote == '`';
        for (int end = at + 1; end < source.length() && (raw || source.charAt(end) != '\n'); end++) {
            if (source.charAt(end) == quote) {
                return end + 1;
            }
            if (!raw && source.charAt(end) == '\\' && !is(end + 1, "\n")) {
                end++;
            }
        }
        throw error("the quote " + quote + " is never closed");
    }

    private static boolean isWordPart(int rune) {
        return rune == '_' || Character.isLetterOrDigit(rune);
    }

    private boolean is(int index, String anyOf) {
        return index < source.length() && anyOf.indexOf(source.charAt(index)) >= 0;
    }

    private void take(Kind kind, int end, boolean joined) {
        tokens.add(new Token(kind, source.substring(at, end), line, joined));
        moveTo(end);
    }

    private void moveTo(int end) {
        for (; at < end; at++) {
            line += source.charAt(at) == '\n' ? 1 : 0;
        }
    }

    private TemplateException error(String reason) {
        return new TemplateException(file, line, reason);
    }
}
