package dev.podbroker.cluster;

import dev.podbroker.testing.Jar;
import dev.podbroker.testing.Prerequisites;
import dev.podbroker.testing.ToolRun;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The cluster of infra/sandbox, whose network this JVM was started in. */
final class Sandbox extends Cluster {
    private final String script;
    private boolean brokerImageLoaded;

    Sandbox(String script) {
        this.script = script;
    }

    @Override
    String adminKubeconfig() {
        return Commands.read(Path.of(System.getenv("KUBECONFIG")));
    }

    @Override
    String apiUrl() {
        return admin().getMasterUrl().toString();
    }

    @Override
    String urlOfLocalPort(int port) {
        return "http://127.0.0.1:" + port;
    }

    @Override
    Port reservePort() {
        int port = Prerequisites.freePort();
        return new Port(port, port);
    }

    @Override
    Running startBroker(String kubeconfig, Port port, List<String> arguments) {
        Path log = Jar.built().path().resolveSibling("broker-" + port.inside() + ".log");
        ProcessBuilder builder = new ProcessBuilder(Jar.built().command(arguments))
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
        builder.environment()
                .put("KUBECONFIG", Commands.temporaryFile(kubeconfig).toString());
        try {
            Process process = builder.start();
            Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
            return new Running() {
                @Override
                public String output() {
                    return Commands.read(log);
                }

                @Override
                public void kill() {
                    process.destroyForcibly().onExit().join();
                }

                @Override
                public void signal(String name) {
                    ToolRun.run(List.of("sh", "-c", "kill -s $0 $1", name, "" + process.pid()), Map.of(), "")
                            .orFail();
                }

                @Override
                public boolean alive() {
                    return process.isAlive();
                }

                @Override
                public long pid() {
                    return process.pid();
                }
            };
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    ToolRun kubectl(String input, String... arguments) {
        return ToolRun.run(
                Stream.concat(Stream.of("kubectl"), Stream.of(arguments)).toList(), Map.of(), input);
    }

    @Override
    void loadDesktopImage() {
        ToolRun loaded = ToolRun.run(List.of(script, "image-load", "desktop"), Map.of(), "");
        if (loaded.exit() != 0) {
            throw Prerequisites.missing(
                    "No desktop image: run `sudo infra/sandbox/kube-sandbox image-desktop`. " + loaded.output());
        }
    }

    @Override
    synchronized void loadBrokerImage() {
        Path archive = Prerequisites.checkout().resolve("broker/target/sandbox-image.tar");
        if (!Files.exists(archive)) {
            throw Prerequisites.missing("No image of the broker: run `sudo infra/sandbox/kube-sandbox image-jre`.");
        }
        if (!brokerImageLoaded) {
            ToolRun.run(List.of(script, "image-import", archive.toString()), Map.of(), "")
                    .orFail();
            brokerImageLoaded = true;
        }
    }

    @Override
    void setApiServerUp(boolean up) {
        ToolRun.run(List.of(script, up ? "api-start" : "api-stop"), Map.of(), "")
                .orFail();
    }

    @Override
    void requireNodeNetwork() {}
}
