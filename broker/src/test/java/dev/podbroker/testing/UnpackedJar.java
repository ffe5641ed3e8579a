package dev.podbroker.testing;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/** The built jar with its libraries beside it and its classes archived, since the tests start it dozens of times. */
final class UnpackedJar {
    private static List<String> known;

    private UnpackedJar() {}

    /** What follows the JVM's other options. The first test JVM to ask prepares it for all. */
    static synchronized List<String> options(Path packaged) {
        if (known == null) {
            Path folder = packaged.resolveSibling("unpacked");
            try (FileChannel guard = FileChannel.open(packaged.resolveSibling("unpacked.lock"), CREATE, WRITE);
                    FileLock unused = guard.lock()) {
                String build = Files.getLastModifiedTime(packaged).toMillis() + "-" + Runtime.version();
                Path archive = folder.resolve(build + ".jsa");
                Path jar = folder.resolve(packaged.getFileName());
                if (!Files.exists(archive)) {
                    FileSystemUtils.deleteRecursively(folder);
                    java(folder.getParent(), "-Djarmode=tools", "-jar", packaged, "extract", "--destination", folder);
                    archiveClasses(jar, archive);
                }
                known = List.of("-XX:SharedArchiveFile=" + archive, "-Xshare:on", "-jar", jar.toString());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return known;
    }

    /** Those of a start of both roles, which ends before it would need its API server. */
    private static void archiveClasses(Path jar, Path archive) throws IOException {
        Path folder = jar.getParent();
        Files.writeString(Files.createDirectories(folder.resolve(".kube")).resolve("config"), """
                current-context: none
                contexts: [{name: none, context: {cluster: none, user: none}}]
                clusters: [{name: none, cluster: {server: "https://127.0.0.1:%d"}}]
                users: [{name: none, user: {token: none}}]
                """.formatted(
                        Prerequisites.freePort()));
        java(
                folder,
                "-XX:DumpLoadedClassList=classes",
                "-Dspring.context.exit=onRefresh",
                "-jar",
                jar,
                "serve",
                "--auth=header",
                "--port=" + Prerequisites.freePort());
        java(folder, "-Xshare:dump", "-XX:SharedClassListFile=classes", "-XX:SharedArchiveFile=new.jsa", "-cp", jar);
        Files.move(folder.resolve("new.jsa"), archive);
    }

    private static void java(Path folder, Object... arguments) {
        List<String> command = Stream.concat(
                        Jar.JAVA.stream(), Stream.of(arguments).map(Object::toString))
                .toList();
        ToolRun.isolated(
                        folder,
                        Map.of("KUBECONFIG", folder.resolve(".kube/config").toString()),
                        "",
                        command)
                .orFail();
    }
}
