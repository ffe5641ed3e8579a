package dev.podbroker.cluster;

import dev.podbroker.testing.Jar;
import dev.podbroker.testing.Prerequisites;
import dev.podbroker.testing.ToolRun;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.Testcontainers;
import org.testcontainers.containers.Container.ExecResult;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.AbstractWaitStrategy;
import org.testcontainers.images.builder.ImageFromDockerfile;
import org.testcontainers.images.builder.Transferable;
import org.testcontainers.k3s.K3sContainer;
import org.testcontainers.utility.DockerImageName;
import org.testcontainers.utility.MountableFile;

/** k3s in Docker. Pods cannot be reached from outside it, so brokers run in containers that share its network. */
final class K3s extends Cluster {
    private static final int FIRST_PORT = 18080;
    private static final int PORTS = 16;

    private final K3sContainer node = new K3sContainer(DockerImageName.parse("rancher/k3s:v1.34.3-k3s1"));
    private final AtomicInteger nextPort = new AtomicInteger(FIRST_PORT);

    K3s() {
        node.addExposedPorts(IntStream.range(FIRST_PORT, FIRST_PORT + PORTS).toArray());
        node.withAccessToHost(true).start();
        onNode("", "ctr", "images", "pull", "docker.io/library/busybox:1.37").orFail();
        onNode("", "ctr", "images", "tag", "docker.io/library/busybox:1.37", BUSYBOX + ":1")
                .orFail();
    }

    @Override
    String adminKubeconfig() {
        return node.getKubeConfigYaml();
    }

    @Override
    String apiUrl() {
        return "https://127.0.0.1:6443";
    }

    @Override
    String urlOfLocalPort(int port) {
        Testcontainers.exposeHostPorts(port);
        return "http://" + GenericContainer.INTERNAL_HOST_HOSTNAME + ":" + port;
    }

    @Override
    Port reservePort() {
        int port = nextPort.getAndIncrement();
        return new Port(port, node.getMappedPort(port));
    }

    @Override
    Running startBroker(String kubeconfig, Port port, List<String> arguments) {
        GenericContainer<?> broker = new GenericContainer<>("eclipse-temurin:17-jre")
                .withNetworkMode("container:" + node.getContainerId())
                .withCopyFileToContainer(MountableFile.forHostPath(Jar.built().path()), "/pod-broker.jar")
                .withCopyToContainer(Transferable.of(kubeconfig), "/kubeconfig")
                .withEnv("KUBECONFIG", "/kubeconfig")
                .withEnv("BROKER_BIND", "0.0.0.0")
                .withCommand(Stream.concat(Stream.of("java", "-jar", "/pod-broker.jar"), arguments.stream())
                        .toArray(String[]::new))
                .waitingFor(new AbstractWaitStrategy() {
                    @Override
                    protected void waitUntilReady() {} // The tests watch it become ready themselves.
                });
        // With a forwarded port, Testcontainers would add a host entry, which Docker refuses in a shared network.
        broker.withCreateContainerCmdModifier(create -> create.getHostConfig().withExtraHosts());
        broker.start();
        return new Running() {
            @Override
            public String output() {
                return broker.getLogs();
            }

            @Override
            public void kill() {
                broker.stop();
            }

            @Override
            public void signal(String name) {
                broker.getDockerClient()
                        .killContainerCmd(broker.getContainerId())
                        .withSignal(name)
                        .exec();
            }

            @Override
            public boolean alive() {
                return broker.isRunning();
            }
        };
    }

    @Override
    ToolRun kubectl(String input, String... arguments) {
        return onNode(
                input, Stream.concat(Stream.of("kubectl"), Stream.of(arguments)).toArray(String[]::new));
    }

    @Override
    void loadBrokerImage() {
        requireNodeNetwork();
    }

    @Override
    void loadDesktopImage() {
        new ImageFromDockerfile("localhost/desktop:1", false)
                .withFileFromPath(".", Prerequisites.checkout().resolve("apps/desktop"))
                .get();
        Path archive = Commands.temporaryFile("");
        try (InputStream saved = DockerClientFactory.lazyClient()
                .saveImageCmd("localhost/desktop")
                .withTag("1")
                .exec()) {
            Files.copy(saved, archive, StandardCopyOption.REPLACE_EXISTING);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        node.copyFileToContainer(MountableFile.forHostPath(archive), "/tmp/desktop.tar");
        onNode("", "ctr", "images", "import", "/tmp/desktop.tar").orFail();
    }

    @Override
    void setApiServerUp(boolean up) {
        throw Prerequisites.missing("Only the sandbox can stop its API server and keep its pods running.");
    }

    @Override
    void requireNodeNetwork() {
        throw Prerequisites.missing("This test must share the node's network, which only infra/sandbox allows.");
    }

    private synchronized ToolRun onNode(String input, String... command) {
        node.copyFileToContainer(Transferable.of(input), "/tmp/input");
        try {
            ExecResult result = node.execInContainer(
                    Stream.concat(Stream.of("sh", "-c", "exec \"$@\" </tmp/input", "sh"), Stream.of(command))
                            .toArray(String[]::new));
            return new ToolRun(result.getExitCode(), result.getStdout() + result.getStderr());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }
}
