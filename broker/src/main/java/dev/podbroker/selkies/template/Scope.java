package dev.podbroker.selkies.template;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;

/** The variables of one template. An inner one hides an outer one of its name. */
final class Scope {
    private final Map<String, Deque<Object>> values = new HashMap<>();
    private final Deque<String> declared = new ArrayDeque<>();

    Scope(Object dollar) {
        declare("$", dollar);
    }

    void declare(String name, Object value) {
        values.computeIfAbsent(name, unused -> new ArrayDeque<>()).push(value);
        declared.push(name);
    }

    void assign(String name, Object value) {
        Deque<Object> stack = stack(name);
        stack.pop();
        stack.push(value);
    }

    boolean has(String name) {
        Deque<Object> stack = values.get(name);
        return stack != null && !stack.isEmpty();
    }

    Object get(String name) {
        return stack(name).getFirst();
    }

    int mark() {
        return declared.size();
    }

    /** Drops what has been declared since the mark. */
    void leave(int mark) {
        while (declared.size() > mark) {
            stack(declared.pop()).pop();
        }
    }

    private Deque<Object> stack(String name) {
        Deque<Object> stack = values.get(name);
        if (stack == null || stack.isEmpty()) {
            throw new Fault("undefined variable " + name);
        }
        return stack;
    }
}
