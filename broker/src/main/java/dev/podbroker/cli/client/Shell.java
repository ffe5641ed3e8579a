package dev.podbroker.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.Console;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** What a client command takes from whoever runs it. As picocli's factory, it hands itself to each of them. */
public record Shell(
        Map<String, String> variables,
        InputStream in,
        @Nullable Console console) implements CommandLine.IFactory {
    static final String SERVER = "PODBROKER_SERVER";
    static final String TOKEN = "PODBROKER_TOKEN";
    static final String CA_FILE = "PODBROKER_CA_FILE";
    static final String CONFIG_DIR = "PODBROKER_CONFIG_DIR";

    /** Room for a JWT with many groups. */
    private static final int LONGEST_SECRET = 32 * 1024;

    public static Shell ofThisProcess() {
        return new Shell(System.getenv(), System.in, System.console());
    }

    @Override
    public <K> K create(Class<K> type) throws Exception {
        K made = CommandLine.defaultFactory().create(type);
        if (made instanceof ClientCommand command) {
            command.runIn(this);
        }
        return made;
    }

    /** One that is empty is not set. */
    Optional<String> variable(String name) {
        return Optional.ofNullable(variables.get(name)).map(String::strip).filter(value -> !value.isEmpty());
    }

    /** Asks without an echo at a terminal, and otherwise reads a line. */
    String secret(String prompt) {
        if (console != null) {
            char[] typed = console.readPassword("%s: ", prompt);
            return typed == null ? "" : new String(typed).strip();
        }
        if (typedInTheOpen()) {
            throw ClientException.usage("A token cannot be typed unseen while the output is redirected. Pipe it in.");
        }
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        try {
            for (int next = in.read(); next >= 0 && next != '\n'; next = in.read()) {
                if (line.size() == LONGEST_SECRET) {
                    throw ClientException.usage("Standard input holds more than a token.");
                }
                line.write(next);
            }
        } catch (IOException e) {
            throw ClientException.usage("Standard input cannot be read: " + e.getMessage());
        }
        return line.toString(UTF_8).replace("\uFEFF", "").strip();
    }

    /** Java has a console only if the output is a terminal too. */
    @SuppressWarnings("ReferenceEquality")
    private boolean typedInTheOpen() {
        try {
            return in == System.in
                    && Path.of("/dev/stdin").toRealPath().toString().matches("/dev/(pts/|tty).*");
        } catch (IOException e) {
            return false;
        }
    }
}
