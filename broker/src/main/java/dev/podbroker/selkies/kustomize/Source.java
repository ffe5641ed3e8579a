package dev.podbroker.selkies.kustomize;

import java.util.Set;
import java.util.function.IntUnaryOperator;

/**
 * The text of one file of a build.
 *
 * @param lines gives, for a line of the text, the line of the template that produced it
 * @param atoms texts that must not reach beyond the scalar in which they start
 */
public record Source(String name, String text, IntUnaryOperator lines, Set<String> atoms) {

    /** A file that was written as it is. */
    public static Source literal(String name, String text) {
        return new Source(name, text, IntUnaryOperator.identity(), Set.of());
    }

    Position whole() {
        return new Position(name, 0);
    }

    Position at(int line) {
        return new Position(name, lines.applyAsInt(line));
    }
}
