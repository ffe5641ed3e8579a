package dev.podbroker.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.kubernetes.Clients;
import dev.podbroker.testing.Prerequisites;
import dev.podbroker.testing.ToolRun;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import org.testcontainers.DockerClientFactory;

/** The real Kubernetes that all cluster tests share. It has the image {@link #BUSYBOX}. */
abstract class Cluster {
    static final String BUSYBOX = "localhost/busybox";

    private static Cluster shared;

    /** A broker's process. */
    interface Running {
        String output();

        /** SIGKILL. */
        void kill();

        /** Sends a signal such as STOP, CONT or TERM, and returns at once. */
        void signal(String name);

        boolean alive();

        /** As this JVM sees it, which needs {@link Cluster#requireNodeNetwork}. */
        default long pid() {
            throw new UnsupportedOperationException("The broker runs in a container");
        }
    }

    /** A port as the broker binds it, and as the tests reach it on loopback. */
    record Port(int inside, int outside) {}

    private KubernetesClient admin;

    /** The sandbox where it is installed, else k3s where Docker answers, unless {@code -Dcluster} says otherwise. */
    static synchronized Cluster get() {
        if (shared == null) {
            String choice = requireNonNullElse(System.getenv("PODBROKER_TEST_CLUSTER"), "auto");
            String sandbox = System.getenv("PODBROKER_SANDBOX");
            if (sandbox != null) {
                shared = new Sandbox(sandbox);
            } else if (choice.equals("k3s")
                    || (choice.equals("auto") && DockerClientFactory.instance().isDockerAvailable())) {
                shared = new K3s();
            } else {
                throw Prerequisites.missing(
                        "No cluster: start Docker, or run `sudo infra/sandbox/kube-sandbox install` on"
                                + " Debian, and leave out -Dcluster=none.");
            }
        }
        return shared;
    }

    /** For the tests' own set-up and checks. No broker gets it. */
    synchronized KubernetesClient admin() {
        if (admin == null) {
            admin = Clients.connect(Config.fromKubeconfig(adminKubeconfig()));
        }
        return admin;
    }

    abstract String adminKubeconfig();

    /** The API server's URL for a broker. */
    abstract String apiUrl();

    /** The URL by which a broker reaches a port on the tests' loopback. */
    abstract String urlOfLocalPort(int port);

    abstract Port reservePort();

    abstract Running startBroker(String kubeconfig, Port port, List<String> arguments);

    abstract ToolRun kubectl(String input, String... arguments);

    /** Makes {@code localhost/desktop:1} available. */
    abstract void loadDesktopImage();

    /** Makes this build available as {@code localhost/pod-broker:test}. */
    abstract void loadBrokerImage();

    /** Kills the API server, or starts it again and waits until it is ready. */
    abstract void setApiServerUp(boolean up);

    /** For tests that must share the node's network, to reach a pod or to be reached by the container runtime. */
    abstract void requireNodeNetwork();
}
