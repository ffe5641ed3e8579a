package dev.podbroker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.cli.client.Shell;
import dev.podbroker.store.Json;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** What a command printed, run in this process. */
public record Printed(int exit, String out, String err) {

    public static Printed by(Object... arguments) {
        return in(new Shell(Map.of(), InputStream.nullInputStream(), null), arguments);
    }

    static Printed in(Shell shell, Object... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int exit = PodBroker.commandLine(shell)
                .setOut(new PrintWriter(out, true))
                .setErr(new PrintWriter(err, true))
                .execute(Stream.of(arguments).map(Object::toString).toArray(String[]::new));
        return new Printed(exit, out.toString(), err.toString());
    }

    /** The standard output of a command that must have succeeded. */
    String orFail() {
        assertThat(exit).as(out + err).isZero();
        return out;
    }

    JsonNode json() {
        return Json.parse(orFail(), JsonNode.class);
    }

    /** The standard error of a command that must have ended with this code. */
    String failure(int code) {
        assertThat(exit).as(out + err).isEqualTo(code);
        assertThat(err).doesNotContain("\tat ");
        return err;
    }
}
