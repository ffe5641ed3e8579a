package dev.podbroker.selkies.template;

import java.util.List;

/**
 * Commands, each of which hands its value to the next as a last argument.
 *
 * @param variables those that get the value
 * @param declares whether they are new
 */
record Pipeline(int line, List<String> variables, boolean declares, List<Command> commands) implements Term {
    record Command(Term head, List<Term> arguments) {}
}
