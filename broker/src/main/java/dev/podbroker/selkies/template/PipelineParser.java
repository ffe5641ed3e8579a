package dev.podbroker.selkies.template;

import dev.podbroker.selkies.template.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** Reads the pipelines of one template, and knows which variables are in scope. */
final class PipelineParser {
    private static final Set<Kind> AFTER_COMMAND = Set.of(Kind.PIPE, Kind.RIGHT, Kind.CLOSE);
    private static final Set<Kind> AFTER_NEW_VARIABLE = Set.of(Kind.DECLARE, Kind.ASSIGN, Kind.COMMA);

    private final Tokens tokens;
    private final Scope scope = new Scope(Nil.NIL);

    PipelineParser(Tokens tokens) {
        this.tokens = tokens;
    }

    /** Forgets the variables that the block declares. */
    Node within(Supplier<Node> block) {
        int mark = scope.mark();
        Node node = block.get();
        scope.leave(mark);
        return node;
    }

    /** Reads the rest of an action, with its closing braces. */
    Pipeline action(int mostVariables) {
        Pipeline pipeline = pipeline(mostVariables);
        tokens.expect(Kind.CLOSE, "}}");
        return pipeline;
    }

    private Pipeline pipeline(int mostVariables) {
        Token first = tokens.peek();
        List<String> variables = new ArrayList<>();
        boolean declares = false;
        if (first.kind() == Kind.VARIABLE
                && AFTER_NEW_VARIABLE.contains(tokens.peek(1).kind())) {
            do {
                variables.add(tokens.expect(Kind.VARIABLE, "a variable").text());
            } while (tokens.skip(Kind.COMMA));
            if (variables.size() > mostVariables) {
                throw tokens.error(first, "too many variables; only range takes two");
            }
            declares = tokens.skip(Kind.DECLARE);
            if (!declares) {
                tokens.expect(Kind.ASSIGN, ":=");
            }
            variables.forEach(name -> scope.declare(name, Nil.NIL));
        }
        List<Pipeline.Command> commands = new ArrayList<>();
        do {
            commands.add(command(!commands.isEmpty()));
        } while (tokens.skip(Kind.PIPE) && !AFTER_COMMAND.contains(tokens.peek().kind()));
        return new Pipeline(first.line(), variables, declares, commands);
    }

    private Pipeline.Command command(boolean piped) {
        Token first = tokens.peek();
        Term head = operand();
        if (piped && (head instanceof Term.Constant || head instanceof Term.Dot)) {
            throw tokens.error(first, "cannot pipe into " + first.text() + ", which is no function");
        }
        List<Term> arguments = new ArrayList<>();
        while (!AFTER_COMMAND.contains(tokens.peek().kind())) {
            if (tokens.peek().joined()) {
                throw tokens.error(tokens.peek(), "unexpected " + tokens.peek().text() + " after an operand");
            }
            arguments.add(operand());
        }
        return new Pipeline.Command(head, arguments);
    }

    private Term operand() {
        Token first = tokens.next();
        List<String> fields = new ArrayList<>();
        if (first.kind() == Kind.FIELD) {
            fields.add(field(first));
        }
        Term term = term(first);
        while (tokens.peek().kind() == Kind.FIELD && tokens.peek().joined()) {
            if (term instanceof Term.Constant || first.kind() == Kind.DOT) {
                throw tokens.error(first, "unexpected " + tokens.peek().text() + " after " + first.text());
            }
            fields.add(field(tokens.next()));
        }
        return fields.isEmpty() ? term : new Term.Chain(term, fields);
    }

    private Term term(Token token) {
        return switch (token.kind()) {
            case DOT, FIELD -> new Term.Dot();
            case NUMBER, STRING, CHARACTER -> new Term.Constant(tokens.literal(token));
            case WORD -> word(token);
            case VARIABLE -> {
                if (!scope.has(token.text())) {
                    throw tokens.error(token, "undefined variable " + token.text());
                }
                yield new Term.Variable(token.text());
            }
            case LEFT -> {
                Pipeline inner = tokens.nested(() -> pipeline(1));
                tokens.expect(Kind.RIGHT, ")");
                yield inner;
            }
            default -> throw tokens.error(token, "expected a value but found " + token.text());
        };
    }

    private Term word(Token token) {
        return switch (token.text()) {
            case "true" -> new Term.Constant(true);
            case "false" -> new Term.Constant(false);
            case "nil" -> new Term.Constant(Nil.NIL);
            default ->
                new Term.Call(Functions.ALL
                        .find(token.text())
                        .orElseThrow(() -> tokens.error(token, Functions.whyMissing(token.text()))));
        };
    }

    private static String field(Token token) {
        return Bytes.encode(token.text().substring(1));
    }
}
