package dev.podbroker.local;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Cause;
import dev.podbroker.catalog.Variables;
import dev.podbroker.crds.AppEnv;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the program that an app's command names. */
final class Program {
    private static final Path JDK_PROGRAMS = Path.of(System.getProperty("java.home"), "bin");

    private Program() {}

    /** The command and its arguments, not yet expanded. Empty if the app relies on its image's entry point. */
    static List<String> commandOf(App app) {
        List<String> command = new ArrayList<>(requireNonNullElse(app.container().command, List.of()));
        if (!command.isEmpty()) {
            command.addAll(requireNonNullElse(app.container().args, List.of()));
        }
        return command;
    }

    /** Judges an app before any launch. A program whose name depends on the session is given the benefit of the doubt. */
    static Optional<Cause> whyUnfit(App app, Path appDir, Map<String, String> inherited) {
        List<String> command = commandOf(app);
        if (command.isEmpty()) {
            return Optional.of(noCommand(app));
        }
        Map<String, String> values = new HashMap<>(Map.of(Variables.APP_DIR, appDir.toString()));
        for (AppEnv variable : requireNonNullElse(app.spec().appEnv, List.<AppEnv>of())) {
            values.put(variable.name, Variables.expand(requireNonNullElse(variable.value, ""), values));
        }
        String name = Variables.expand(command.get(0), values);
        String path = values.getOrDefault("PATH", inherited.getOrDefault("PATH", ""));
        boolean perSession =
                Stream.of(name, path).anyMatch(text -> text.contains("$(HOME)") || text.contains("$(BROKER_"));
        return perSession || find(name, appDir, path).isPresent()
                ? Optional.empty()
                : Optional.of(missing(name, appDir));
    }

    /** A name with a slash is a path from the app's folder. Any other is looked for on the PATH, then in the JDK. */
    static Optional<Path> find(String name, Path appDir, String path) {
        Stream<String> folders = name.contains("/")
                ? Stream.of(appDir.toString())
                : Stream.concat(Arrays.stream(path.split(File.pathSeparator)), Stream.of(JDK_PROGRAMS.toString()));
        return folders.filter(folder -> !folder.isEmpty())
                .flatMap(folder -> resolve(folder, name).stream())
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst();
    }

    static Cause noCommand(App app) {
        if (app.spec().bundle != null) {
            return new Cause(
                    "NeedsCluster",
                    "This app runs only on a cluster. Its bundle is a set of Kubernetes objects, which local mode"
                            + " cannot run.");
        }
        return new Cause(
                "NoCommand",
                "This app runs only on a cluster. Local mode uses no images, so it needs spec.container.command to"
                        + " name a program on this machine.");
    }

    static Cause missing(String name, Path appDir) {
        String message = "This app needs the program '" + name + "', which is not installed on this machine."
                + " Install it so that it is on the PATH, then start the broker again.";
        if (name.contains("/")) {
            Optional<Path> file = resolve(appDir.toString(), name).map(Path::normalize);
            message = "This app needs the program " + file.map(Path::toString).orElse(name)
                    + (file.filter(Files::isRegularFile).isPresent()
                            ? ", which is not executable. Make it so with chmod +x."
                            : ", which does not exist on this machine.");
        }
        return new Cause("ProgramNotInstalled", message);
    }

    private static Optional<Path> resolve(String folder, String name) {
        try {
            return Optional.of(Path.of(folder).resolve(name).toAbsolutePath());
        } catch (InvalidPathException e) {
            return Optional.empty();
        }
    }
}
