package dev.podbroker.selkies.template;

import java.util.List;

/** Something in an action that has a value. */
sealed interface Term permits Pipeline, Term.Constant, Term.Dot, Term.Variable, Term.Call, Term.Chain {
    /** A literal. */
    record Constant(Object value) implements Term {}

    /** The cursor. */
    record Dot() implements Term {}

    /** A variable, named with its dollar sign. */
    record Variable(String name) implements Term {}

    /** A function. Anywhere but at the head of a command, it gets no arguments. */
    record Call(Functions.Definition function) implements Term {}

    /** Fields or keys, each looked up in the one before. */
    record Chain(Term receiver, List<String> fields) implements Term {}
}
