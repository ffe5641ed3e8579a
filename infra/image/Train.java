import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Makes the AOT cache of the broker's image, which only the JVM that made it can use, with the very same jars. So it
 * unpacks the image as built without a cache, and runs that image's own JVM and entry point. See docs/image.md.
 *
 * <p>Arguments: the checkout, and a folder NAME beside {@code NAME-untrained.tar}. It writes {@code NAME/layer/}, for
 * the image to add. Whatever goes wrong, that layer is sound: it then has no cache, and the build says why.
 */
public final class Train {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final Pattern STRING = Pattern.compile("\"([^\"]*)\"");

    /** Options of both making and using the cache. */
    private static final List<String> PORTABLE = List.of(
            // Adapters are machine code for the builder's CPU, and JDK 25 would run them on a lesser one, and crash.
            "-XX:+UnlockDiagnosticVMOptions", "-XX:-AOTAdapterCaching");

    private static final List<String> TRAINING = List.of(
            // A small heap has compressed pointers, as a pod's has.
            "-Xmx1g",
            // What the serial collector writes, G1 and Parallel read too.
            "-XX:+UseSerialGC",
            // A JVM repeats the training's compilations. Level 4 would cost every start seconds, and level 1 is final,
            // so the relay would never be optimised. From level 2, a method that gets hot goes on to 4.
            "-XX:TieredStopAtLevel=2");

    private final Path scratch;
    private final Path log;

    private Train(Path scratch, Path log) {
        this.scratch = scratch;
        this.log = log;
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        Path folder = Path.of(args[1]).toAbsolutePath();
        Path image = Path.of(folder + "-untrained.tar");
        Path scratch = folder.resolve("scratch");
        Path log = folder.resolve("training.log");
        Path cache = Files.createDirectories(folder.resolve("layer/app/aot")).resolve("broker.aot");
        List<String> options = new ArrayList<>();
        delete(scratch, log, cache);
        Runtime.getRuntime().addShutdownHook(new Thread(Train::endChildren));
        try {
            Files.move(
                    new Train(Files.createDirectory(scratch), log)
                            .train(image, Path.of(args[0]).toAbsolutePath()),
                    cache);
            options.addAll(PORTABLE);
            options.addAll(List.of("-XX:AOTCache=/app/aot/broker.aot", "-Dpodbroker.aot-cache=present"));
            System.out.println("[INFO] The image gets an AOT cache of " + (Files.size(cache) >> 20) + " MiB");
        } catch (IOException e) {
            options.add("-Dpodbroker.aot-cache=absent");
            System.out.println("[WARNING] The image gets no AOT cache, and will start more slowly: " + e.getMessage()
                    + (Files.exists(log) ? ". See " + log : ""));
        }
        Files.write(cache.resolveSibling("options"), options);
        endChildren();
        // The image too, so that a later build never takes it for its own.
        delete(scratch, image);
    }

    private Path train(Path image, Path checkout) throws IOException, InterruptedException {
        require(Files.exists(image), "none is made with -Dimage.untrained or -Djib.from.platforms");
        require(System.getProperty("os.name").equals("Linux"), "only Linux can run the image's JVM");
        String ownJava = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        String standIn = checkout.resolve("infra/image/StandInApi.java").toString();
        Process api = start(new ProcessBuilder(
                ownJava, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", standIn, scratch.toString()));
        List<String> entryPoint = unpack(image);
        await(api, "the stand-in for the API server", () -> Files.exists(scratch.resolve("kubeconfig")));

        String record = "-XX:AOTConfiguration=" + scratch.resolve("broker.record");
        Path cache = scratch.resolve("broker.aot");
        exercise(entryPoint, List.of("-XX:AOTMode=record", record), checkout.resolve("apps"));
        finish(java(entryPoint, List.of("-XX:AOTMode=create", record, "-XX:AOTCache=" + cache)), "writing the cache");
        finish(java(entryPoint, List.of("-XX:AOTMode=on", "-XX:AOTCache=" + cache), "--version"), "trying the cache");
        return cache;
    }

    /** Returns the entry point, with its paths moved to here. A cache lets all the jars move together. */
    private List<String> unpack(Path image) throws IOException, InterruptedException {
        Path root = Files.createDirectory(scratch.resolve("root"));
        run("tar", "-xf", image.toString(), "-C", scratch.toString());
        for (String layer : strings("manifest.json", "Layers")) {
            // It keeps the jars' times, which are part of the match.
            run(
                    "tar",
                    "-xf",
                    layer,
                    "-C",
                    root.toString(),
                    "--no-same-owner",
                    "--anchored",
                    "--exclude=dev/*",
                    "--warning=none");
            run("chmod", "-R", "u+rwX", root.toString());
        }
        List<String> entryPoint = new ArrayList<>(strings("config.json", "Entrypoint"));
        int classPath = entryPoint.indexOf("-cp") + 1;
        require(classPath > 0, "the image's entry point is not the usual one");
        String jars = entryPoint.get(classPath);
        jars = jars.startsWith("@/") ? Files.readString(root.resolve(jars.substring(2))) : jars;
        entryPoint.set(classPath, root + jars.strip().replace(":", ":" + root));
        entryPoint.set(0, findJava(root).toString());
        return entryPoint;
    }

    private Path findJava(Path root) throws IOException, InterruptedException {
        List<Path> found;
        try (Stream<Path> files = Files.walk(root)) {
            found = files.filter(file -> file.endsWith("lib/server/libjvm.so")).toList();
        }
        require(found.size() == 1, "the base image has " + found.size() + " HotSpot JVMs, and not one");
        Path java = found.get(0).getParent().getParent().resolveSibling("bin/java");
        finish(
                java(List.of(java.toString()), List.of("-version")),
                "running the image's JVM, which must be 25 or newer and fit this machine's CPU and C library,");
        return java;
    }

    /** Validates apps, starts both roles much as the chart does, and takes them through a visit and a launch. */
    private void exercise(List<String> entryPoint, List<String> options, Path apps)
            throws IOException, InterruptedException {
        int[] ports = freePorts(4);
        // With no service CA: were its signer in the cache, every start would verify Bouncy Castle's signed jars.
        Files.writeString(scratch.resolve("application.yaml"), """
                broker:
                  namespace: training
                  auth: header
                  admin: [ada@example.com]
                  session-domain: localhost
                  log-format: json
                  network: {trusted-proxies: [127.0.0.1]}
                  tls: {profile: {config-map: profile}}
                  metrics: {port: %d}
                  channel: {port: %d}
                  webhook: {port: %d, cert-dir: .}
                """.formatted(ports[1], ports[2], ports[3]));
        List<String> rehearsal = new ArrayList<>(entryPoint);
        rehearsal.set(rehearsal.size() - 1, "dev.podbroker.cli.Rehearsal");
        Process broker =
                java(rehearsal, options, apps.toString(), "serve", "--roles=gateway,controller", "--port=" + ports[0]);
        try {
            visit(broker, ports[0], ports[1]);
        } catch (IOException e) {
            require(broker.isAlive(), e.getMessage());
            String remark = "The AOT cache will lack some classes: " + e.getMessage();
            Files.writeString(log, remark + "\n", StandardOpenOption.APPEND);
            System.out.println("[WARNING] " + remark + ". See " + log);
        }
        // The JVM writes its record as it exits.
        broker.destroy();
        require(broker.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS), "the broker did not stop");
    }

    private static void visit(Process broker, int port, int metricsPort) throws IOException, InterruptedException {
        for (String step : List.of(
                "GET /readyz",
                "GET /healthz",
                "PUT /api/v1/sessions/hello",
                "GET /",
                "GET /api/v1/apps",
                "GET /_broker/admin")) {
            await(broker, step, () -> !ask(port, step).isEmpty());
        }
        await(broker, "a launch", () -> ask(port, "GET /api/v1/sessions/hello").contains("\"Starting\""));
        await(broker, "the metrics", () -> !ask(metricsPort, "GET /metrics").isEmpty());
    }

    /** Returns the body of a success, and otherwise nothing. */
    private static String ask(int port, String step) {
        String[] request = step.split(" ", 2);
        try {
            HttpURLConnection call = (HttpURLConnection)
                    URI.create("http://localhost:" + port + request[1]).toURL().openConnection(Proxy.NO_PROXY);
            call.setRequestMethod(request[0]);
            call.setRequestProperty("X-Forwarded-Email", "ada@example.com");
            call.setRequestProperty("Accept", "*/*");
            call.setReadTimeout((int) PATIENCE.toMillis());
            try (InputStream body = call.getInputStream()) {
                return new String(body.readAllBytes(), UTF_8);
            }
        } catch (IOException notYet) {
            return "";
        }
    }

    private Process java(List<String> entryPoint, List<String> options, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(entryPoint);
        command.addAll(
                1, Stream.of(TRAINING, PORTABLE, options).flatMap(List::stream).toList());
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command);
        // Nothing of the builder's reaches the cache, and the broker cannot find the builder's cluster.
        builder.environment().clear();
        builder.environment().put("KUBECONFIG", scratch.resolve("kubeconfig").toString());
        return start(builder);
    }

    private void run(String... command) throws IOException, InterruptedException {
        finish(start(new ProcessBuilder(command)), command[0]);
    }

    private Process start(ProcessBuilder builder) throws IOException {
        return builder.directory(scratch.toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
                .start();
    }

    private static void finish(Process process, String what) throws IOException, InterruptedException {
        require(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS) && process.exitValue() == 0, what + " failed");
    }

    private static void await(Process process, String what, BooleanSupplier done)
            throws IOException, InterruptedException {
        long began = System.nanoTime();
        while (!done.getAsBoolean()) {
            require(!process.waitFor(250, TimeUnit.MILLISECONDS), "training ended before " + what);
            require(System.nanoTime() - began < PATIENCE.toNanos(), "training waited in vain for " + what);
        }
    }

    /** An array of plain strings in one of Jib's JSON files. */
    private List<String> strings(String file, String field) throws IOException {
        Matcher array =
                Pattern.compile('"' + field + "\":\\[(.*?\")]").matcher(Files.readString(scratch.resolve(file)));
        require(array.find(), "the image's " + file + " has no " + field);
        return STRING.matcher(array.group(1))
                .results()
                .map(text -> text.group(1))
                .toList();
    }

    private static int[] freePorts(int count) throws IOException {
        List<ServerSocket> held = new ArrayList<>();
        while (held.size() < count) {
            held.add(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
        }
        for (ServerSocket socket : held) {
            socket.close();
        }
        return held.stream().mapToInt(ServerSocket::getLocalPort).toArray();
    }

    private static void endChildren() {
        for (ProcessHandle child : ProcessHandle.current().children().toList()) {
            child.destroyForcibly();
            child.onExit().join();
        }
    }

    private static void delete(Path... trees) throws IOException {
        for (Path tree : trees) {
            if (Files.exists(tree)) {
                try (Stream<Path> files = Files.walk(tree)) {
                    for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                        Files.delete(file);
                    }
                }
            }
        }
    }

    private static void require(boolean holds, String otherwise) throws IOException {
        if (!holds) {
            throw new IOException(otherwise);
        }
    }
}
