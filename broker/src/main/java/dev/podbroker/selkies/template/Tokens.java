package dev.podbroker.selkies.template;

import dev.podbroker.selkies.template.Token.Kind;
import java.util.List;
import java.util.function.Supplier;

/** The parsers' place in the tokens. */
final class Tokens {
    /** Keeps the parsers' recursion within any thread's stack. */
    private static final int DEEPEST = 100;

    private final String file;
    private final List<Token> tokens;
    private int at;
    private int depth;

    Tokens(String file, List<Token> tokens) {
        this.file = file;
        this.tokens = tokens;
    }

    Token peek() {
        return peek(0);
    }

    Token peek(int ahead) {
        return tokens.get(Math.min(at + ahead, tokens.size() - 1));
    }

    Token next() {
        Token token = peek();
        at++;
        return token;
    }

    boolean skip(Kind kind) {
        boolean found = peek().kind() == kind;
        at += found ? 1 : 0;
        return found;
    }

    Token expect(Kind kind, String wanted) {
        if (peek().kind() != kind) {
            throw error(peek(), "expected " + wanted + " but found " + peek().text());
        }
        return next();
    }

    <T> T nested(Supplier<T> part) {
        if (++depth > DEEPEST) {
            throw error(peek(), "blocks and parentheses are nested more than " + DEEPEST + " deep");
        }
        T parsed = part.get();
        depth--;
        return parsed;
    }

    /** The value of a number, string or character. */
    Object literal(Token token) {
        try {
            return switch (token.kind()) {
                case NUMBER -> Literals.number(token.text());
                case CHARACTER -> Literals.character(token.text());
                default -> Literals.string(token.text());
            };
        } catch (Fault fault) {
            throw error(token, fault.reason());
        }
    }

    TemplateException error(Token where, String reason) {
        return new TemplateException(file, where.line(), reason);
    }
}
