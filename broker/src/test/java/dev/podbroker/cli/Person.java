package dev.podbroker.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podbroker.cli.client.Shell;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** Someone at a shell, with a home and an environment of their own. */
record Person(Map<String, String> variables) {
    Person(Path home) {
        this(Map.of("HOME", home.toString()));
    }

    Person with(String variable, Object value) {
        Map<String, String> more = new HashMap<>(variables);
        more.put(variable, value.toString());
        return new Person(more);
    }

    /** The arguments are split at spaces. */
    Printed runs(String arguments) {
        return pipes("", arguments);
    }

    Printed pipes(String input, String arguments) {
        return Printed.in(new Shell(variables, new ByteArrayInputStream(input.getBytes(UTF_8)), null), (Object[])
                arguments.split(" ", -1));
    }
}
