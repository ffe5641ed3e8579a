package dev.podbroker.selkies.template;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** One rendering of a template. */
final class Execution {
    /** Blocks and template calls together. With the parser's limit, it keeps recursion within any thread's stack. */
    private static final int DEEPEST = 250;

    private final String file;
    private final Map<String, List<Node>> definitions;
    private final Budget budget;
    private final Text output = new Text();
    private final IntStream.Builder origins = IntStream.builder();
    private boolean atLineStart = true;
    private int line = 1;
    private int depth;

    Execution(String file, Map<String, List<Node>> definitions, Budget budget) {
        this.file = file;
        this.definitions = definitions;
        this.budget = budget;
    }

    Output run(Object dot) {
        try {
            include(file, dot);
            return new Output(Bytes.decode(output.toString()), origins.build().toArray());
        } catch (Fault fault) {
            throw new TemplateException(file, line, fault.reason());
        }
    }

    private void include(String name, Object dot) {
        walk(requireNonNull(definitions.get(name)), dot, new Scope(dot));
    }

    private void walk(List<Node> body, Object dot, Scope scope) {
        budget.step();
        if (++depth > DEEPEST) {
            throw new Fault("templates and blocks are nested more than " + DEEPEST + " deep");
        }
        int mark = scope.mark();
        for (Node node : body) {
            line = node.line();
            budget.step();
            if (node instanceof Node.Verbatim text) {
                write(text.bytes(), true);
            } else if (node instanceof Node.Action action) {
                Object value = evaluate(action.pipeline(), dot, scope);
                if (action.pipeline().variables().isEmpty()) {
                    write(Printf.shown(value, budget), false);
                }
            } else if (node instanceof Node.Include call) {
                Pipeline argument = call.argument();
                include(call.name(), argument == null ? Nil.NIL : evaluate(argument, dot, scope));
            } else {
                control(node, dot, scope);
            }
        }
        scope.leave(mark);
        depth--;
    }

    private void control(Node node, Object dot, Scope scope) {
        int mark = scope.mark();
        if (node instanceof Node.If choice) {
            walk(chosen(choice, dot, scope), dot, scope);
        } else if (node instanceof Node.With with) {
            Object value = evaluate(with.branch().pipeline(), dot, scope);
            if (Values.isTrue(value)) {
                walk(with.branch().body(), value, scope);
            } else {
                walk(with.otherwise(), dot, scope);
            }
        } else if (node instanceof Node.Range range) {
            range(range, dot, scope);
        }
        scope.leave(mark);
    }

    private List<Node> chosen(Node.If choice, Object dot, Scope scope) {
        for (Node.Branch branch : choice.branches()) {
            if (Values.isTrue(evaluate(branch.pipeline(), dot, scope))) {
                return branch.body();
            }
        }
        return choice.otherwise();
    }

    private void range(Node.Range range, Object dot, Scope scope) {
        Object value = Values.indirect(evaluate(range.branch().pipeline(), dot, scope));
        if (value instanceof Nil || ((value instanceof Items || value instanceof Dict) && !Values.isTrue(value))) {
            walk(range.otherwise(), dot, scope);
        } else if (value instanceof Items items) {
            long index = 0;
            for (Object item : items.values()) {
                iterate(range.branch(), index++, item, scope);
            }
        } else if (value instanceof Dict dict) {
            // The body may change the dict.
            for (Map.Entry<String, Object> entry : new TreeMap<>(dict.entries()).entrySet()) {
                iterate(range.branch(), entry.getKey(), entry.getValue(), scope);
            }
        } else {
            throw new Fault("range cannot iterate over " + Values.describe(value));
        }
    }

    private void iterate(Node.Branch loop, Object key, Object item, Scope scope) {
        List<String> variables = loop.pipeline().variables();
        if (variables.size() == 2) {
            scope.assign(variables.get(0), key);
        }
        if (!variables.isEmpty()) {
            scope.assign(variables.get(variables.size() - 1), item);
        }
        walk(loop.body(), item, scope);
    }

    private Object evaluate(Pipeline pipeline, Object dot, Scope scope) {
        line = pipeline.line();
        return new Evaluation(dot, scope, budget).of(pipeline);
    }

    private void write(String bytes, boolean verbatim) {
        budget.keep(bytes);
        output.add(bytes);
        int origin = line;
        for (int i = 0; i < bytes.length(); i++) {
            if (atLineStart) {
                origins.add(origin);
            }
            atLineStart = bytes.charAt(i) == '\n';
            origin += atLineStart && verbatim ? 1 : 0;
        }
    }
}
