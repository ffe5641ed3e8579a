package dev.podbroker.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The packaged program, on a JVM that starts quickly. */
public record Jar(Path path) {
    static final List<String> JAVA = List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-Xmx384m");

    /** The one that this build made. Only integration tests have it. */
    public static Jar built() {
        return new Jar(Path.of(System.getProperty("podbroker.jar")));
    }

    /** A copy runs as users run it, and not {@linkplain UnpackedJar unpacked}. */
    public Jar copiedTo(Path folder) throws IOException {
        return new Jar(Files.copy(path, folder.resolve("pod-broker.jar")));
    }

    public List<String> command(String... arguments) {
        return command(List.of(arguments));
    }

    /** Arguments that begin with -D or -X go to the JVM. */
    public List<String> command(List<String> arguments) {
        Map<Boolean, List<String>> forJvm =
                arguments.stream().collect(Collectors.partitioningBy(argument -> argument.matches("-[DX].+")));
        return Stream.of(
                        JAVA,
                        forJvm.get(true),
                        equals(built()) ? UnpackedJar.options(path) : List.of("-jar", path.toString()),
                        forJvm.get(false))
                .flatMap(List::stream)
                .toList();
    }
}
