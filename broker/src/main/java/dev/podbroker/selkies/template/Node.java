package dev.podbroker.selkies.template;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A part of a template's body. */
sealed interface Node {
    int line();

    /** Text that is copied out. */
    record Verbatim(int line, String bytes) implements Node {}

    /** A pipeline that prints its value, unless it sets a variable. */
    record Action(int line, Pipeline pipeline) implements Node {}

    /** An {@code if} and its {@code else if}s. */
    record If(int line, List<Branch> branches, List<Node> otherwise) implements Node {}

    /** A {@code with}. */
    record With(int line, Branch branch, List<Node> otherwise) implements Node {}

    /** A {@code range}. */
    record Range(int line, Branch branch, List<Node> otherwise) implements Node {}

    /** A {@code template}, or the place of a {@code block}. */
    record Include(int line, String name, @Nullable Pipeline argument) implements Node {}

    /** A body and the pipeline that governs it. */
    record Branch(Pipeline pipeline, List<Node> body) {}
}
