package dev.podbroker.cli;

import dev.podbroker.appfile.AppDocument;
import dev.podbroker.appfile.AppFile;
import dev.podbroker.appfile.Finding;
import dev.podbroker.appfile.Finding.Severity;
import dev.podbroker.catalog.AccessRule;
import dev.podbroker.catalog.Problem;
import dev.podbroker.crds.AppSpec;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Reads the app files named on a command line, applies a command's own rules, and prints what was found. */
final class AppCheck {
    private final Rules rules;
    private final Map<Path, AppFile> files = new LinkedHashMap<>();
    private final Map<String, Map<String, String>> configMaps = new HashMap<>();
    private final Map<String, Finding> names = new HashMap<>();
    private final List<Finding> findings = new ArrayList<>();
    private final List<AppDocument> sound = new ArrayList<>();

    /**
     * What a check found.
     *
     * @param sound the apps without an error, each of which has a spec
     * @param configMaps those of all the files, by name
     */
    record Result(List<AppDocument> sound, Map<String, Map<String, String>> configMaps, List<Finding> findings) {
        boolean passed() {
            return findings.stream().noneMatch(Finding::isError);
        }

        void printFindings(PrintWriter to) {
            findings.forEach(to::println);
            to.flush();
        }
    }

    /** A command's own rules. They see the ConfigMaps of all the files. */
    interface Rules {
        List<Finding> judge(AppDocument app, Map<String, Map<String, String>> configMaps);
    }

    private AppCheck(Rules rules) {
        this.rules = rules;
    }

    /** Each path is a file or a folder, and must hold an app. */
    static Result run(List<Path> paths, Rules rules) {
        AppCheck check = new AppCheck(rules);
        paths.forEach(check::read);
        check.files.values().forEach(file -> check.configMaps.putAll(file.configMaps()));
        check.files.values().forEach(check::judge);
        return new Result(List.copyOf(check.sound), Map.copyOf(check.configMaps), List.copyOf(check.findings));
    }

    private void read(Path named) {
        try {
            List<Path> paths = Files.isDirectory(named) ? AppFile.filesUnder(named) : List.of(named);
            // A file that is named twice, or also through its folder, counts once.
            List<AppFile> read = paths.stream()
                    .map(path -> files.computeIfAbsent(path.toAbsolutePath().normalize(), key -> AppFile.read(path)))
                    .toList();
            if (read.stream().allMatch(file -> file.complete() && file.apps().isEmpty())) {
                findings.add(Finding.about(named, "holds no BrokerAppConfig"));
            }
        } catch (AccessDeniedException e) {
            findings.add(Finding.about(named, "cannot be read: permission denied for " + e.getFile()));
        } catch (IOException e) {
            findings.add(Finding.about(named, "cannot be read: " + e.getMessage()));
        }
    }

    private void judge(AppFile file) {
        Set<Finding> found = new LinkedHashSet<>(file.findings());
        for (AppDocument app : file.apps()) {
            List<Finding> own = new ArrayList<>(app.findings());
            own.addAll(app.check(this::accessProblems, Severity.ERROR));
            own.addAll(rules.judge(app, configMaps));
            nameClash(app).ifPresent(own::add);
            if (own.stream().noneMatch(Finding::isError)) {
                sound.add(app);
            }
            found.addAll(own);
        }
        found.stream().sorted(Comparator.comparingInt(Finding::line)).forEach(findings::add);
    }

    /** The reader sees one file, and an app's list of users may be in another. */
    private List<Problem> accessProblems(AppSpec spec) {
        return Optional.ofNullable(configMaps.get(AccessRule.listName(spec)))
                .flatMap(listed -> AccessRule.of(spec, listed).fault())
                .stream()
                .toList();
    }

    private Optional<Finding> nameClash(AppDocument app) {
        Function<String, Finding> atName = message -> app.locate(new Problem("metadata.name", message), Severity.ERROR);
        return Optional.ofNullable(names.putIfAbsent(app.name(), atName.apply("is the first of its name")))
                .map(first -> atName.apply(
                        "'" + app.name() + "' is already the name of the app at " + first.file() + ":" + first.line()));
    }
}
