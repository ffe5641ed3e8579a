package dev.podbroker.selkies.template;

import java.util.ArrayList;
import java.util.List;

/** Finds the values of terms, at one place of a rendering. */
record Evaluation(Object dot, Scope scope, Budget budget) {
    Object of(Term term) {
        budget.step();
        if (term instanceof Term.Constant constant) {
            return constant.value();
        } else if (term instanceof Term.Variable variable) {
            return scope.get(variable.name());
        } else if (term instanceof Term.Call call) {
            return call.function().call(List.of(), budget);
        } else if (term instanceof Term.Chain chain) {
            return chain(chain);
        } else if (term instanceof Pipeline pipeline) {
            return pipeline(pipeline);
        }
        return dot;
    }

    private Object pipeline(Pipeline pipeline) {
        List<Object> piped = List.of();
        for (Pipeline.Command command : pipeline.commands()) {
            piped = List.of(command(command, piped));
        }
        Object value = piped.get(0);
        for (String name : pipeline.variables()) {
            if (pipeline.declares()) {
                scope.declare(name, value);
            } else {
                scope.assign(name, value);
            }
        }
        return value;
    }

    private Object command(Pipeline.Command command, List<Object> piped) {
        if (command.head() instanceof Term.Call call) {
            List<Object> arguments = new ArrayList<>();
            for (Term argument : command.arguments()) {
                arguments.add(of(argument));
            }
            arguments.addAll(piped);
            return call.function().call(arguments, budget);
        }
        if (!command.arguments().isEmpty() || !piped.isEmpty()) {
            throw new Fault("only a function takes arguments");
        }
        if (command.head() instanceof Term.Constant constant && constant.value() instanceof Nil) {
            throw new Fault("nil is not a command");
        }
        return of(command.head());
    }

    /** Any field of a missing key is missing too, but a nil that is really there has no fields. */
    private Object chain(Term.Chain chain) {
        Object value = of(chain.receiver());
        if (value instanceof Nil) {
            return value;
        }
        for (String name : chain.fields()) {
            budget.read(name.length());
            Object receiver = Values.indirect(value);
            if (receiver instanceof Dict dict) {
                value = dict.entries().get(name);
                if (value == null) {
                    return Nil.NIL;
                }
            } else if (receiver instanceof Struct struct) {
                value = struct.field(name).orElseThrow(() -> noField(name, receiver));
            } else {
                throw noField(name, receiver);
            }
        }
        return value;
    }

    private static Fault noField(String name, Object receiver) {
        return new Fault(Values.describe(receiver) + " has no field " + Bytes.decode(name));
    }
}
