package dev.podbroker.appfile;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What one file holds.
 *
 * @param apps every app that has a name, sound or not
 * @param configMaps the data of each sound ConfigMap, by name
 * @param findings those of the file as a whole, of its ConfigMaps and of apps without a name
 */
public record AppFile(
        Path path, List<AppDocument> apps, Map<String, Map<String, String>> configMaps, List<Finding> findings) {

    /** Bad content and failed I/O come back as findings. Blocks. */
    public static AppFile read(Path path) {
        return AppFileReader.read(path);
    }

    /** The YAML files in a folder and up to {@value FolderScan#MAX_DEPTH} levels of folders below it, sorted. */
    public static List<Path> filesUnder(Path folder) throws IOException {
        return FolderScan.filesUnder(folder);
    }

    /** False if some part of the file could not be read, so that the absence of an app or a ConfigMap means nothing. */
    public boolean complete() {
        return findings.stream().noneMatch(Finding::isError);
    }

    /** The findings of the file and of every app in it, by line. */
    public List<Finding> allFindings() {
        return Stream.concat(findings.stream(), apps.stream().flatMap(app -> app.findings().stream()))
                .distinct()
                .sorted(Comparator.comparingInt(Finding::line))
                .toList();
    }
}
