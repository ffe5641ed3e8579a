package dev.podbroker.local;

import static java.util.Objects.requireNonNull;

import dev.podbroker.catalog.Cause;
import dev.podbroker.catalog.Variables;
import dev.podbroker.session.Launch;
import dev.podbroker.session.StartException;
import dev.podbroker.settings.TurnSettings;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The command line and environment of one instance. No shell reads either. */
final class Invocation {
    private static final Logger log = LoggerFactory.getLogger(Invocation.class);

    private Invocation() {}

    /** The broker's environment without its own settings, which may hold secrets and would steer a Spring app. */
    static Map<String, String> inheritable(Map<String, String> environment, TurnSettings turn) {
        Map<String, String> inherited = new HashMap<>(environment);
        inherited.keySet().removeIf(name -> name.startsWith("BROKER_") || name.startsWith("SPRING_"));
        inherited.values().removeIf(turn::isRevealedBy); // As in JAVA_OPTS.
        return inherited;
    }

    /**
     * Prepares the process, with its output and errors in one stream.
     *
     * @param given variables of the back end's own, which the app's may refer to
     * @throws StartException if the app cannot run here
     */
    static ProcessBuilder of(
            Launch launch, Launch.Place place, Map<String, String> given, Map<String, String> inherited) {
        String home = requireNonNull(place.home());
        Map<String, String> templates = new LinkedHashMap<>();
        given.forEach((variable, value) -> templates.put(variable, Variables.literal(value)));
        templates.putAll(launch.environment(place));
        templates.put("HOME", Variables.literal(home)); // An app's own HOME is meant for its image.
        Map<String, String> values = Variables.resolve(templates, launch.secret());

        List<String> command = Program.commandOf(launch.app());
        if (command.isEmpty()) {
            throw StartException.forGood(Program.noCommand(launch.app()));
        }
        command.replaceAll(word -> Variables.expand(word, values));
        String name = command.get(0);
        Path appDir = Path.of(place.appDir());
        Path program = Program.find(name, appDir, values.getOrDefault("PATH", inherited.getOrDefault("PATH", "")))
                .orElseThrow(() -> StartException.forGood(Program.missing(name, appDir)));
        command.set(0, program.toString());

        ProcessBuilder builder =
                new ProcessBuilder(command).directory(Path.of(home).toFile()).redirectErrorStream(true);
        builder.redirectInput(Path.of("/dev/null").toFile());
        Map<String, String> environment = builder.environment();
        // Variables that stay are not set again, which keeps their bytes whatever the locale.
        environment.keySet().removeIf(variable -> !inherited.containsKey(variable));
        inherited.entrySet().stream()
                .filter(variable -> !variable.getValue().equals(environment.get(variable.getKey())))
                .forEach(variable -> environment.put(variable.getKey(), variable.getValue()));
        environment.put("PWD", home);
        values.forEach((variable, value) -> {
            try {
                environment.put(variable, value);
            } catch (IllegalArgumentException e) {
                throw StartException.forGood(new Cause(
                        "CannotStart", "The variable " + variable + " holds a character that no process accepts."));
            }
        });
        warnIfGarbled(launch, String.join("", command) + String.join("", values.values()));
        return builder;
    }

    /** The JVM hands text to a process in the locale's encoding, and puts ? for what that lacks. */
    private static void warnIfGarbled(Launch launch, String text) {
        String encoding = System.getProperty("native.encoding");
        if (Charset.isSupported(encoding)
                && !Charset.forName(encoding).newEncoder().canEncode(text)) {
            log.warn(
                    "The command or variables of {} have characters that {} lacks. Start the broker with LC_ALL=C.UTF-8.",
                    launch.name(),
                    encoding);
        }
    }
}
