package dev.podbroker.cluster;

import static dev.podbroker.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.testing.Prerequisites;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** The image's AOT cache, in pods that run the image's own command. {@link ChartIT} looks for it in the chart's. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ImageIT {
    private final Installation installation = new Installation(ClusterFixture.unique("image"));

    @BeforeAll
    void prepare() {
        installation.cluster.loadBrokerImage();
        installation.apply("""
                apiVersion: v1
                kind: Namespace
                metadata: {name: %s}
                ---
                apiVersion: v1
                kind: ServiceAccount
                metadata: {name: image}
                ---
                apiVersion: v1
                kind: ConfigMap
                metadata: {name: apps}
                data:
                  hello.yaml: |
                    apiVersion: gcp.solutions/v1
                    kind: BrokerAppConfig
                    metadata: {name: hello}
                    spec: {defaultRepo: localhost/hello, container: {port: 80}}
                """.formatted(installation.namespace));
    }

    @AfterAll
    void remove() {
        installation.remove();
    }

    @Test
    void theTrainingGotThroughAllItsSteps() {
        assertThat(Prerequisites.checkout().resolve("broker/target/sandbox-image/training.log"))
                .content()
                .contains("Pod Broker is ready")
                .doesNotContain("will lack some classes");
    }

    @Test
    void nearlyEveryClassOfValidateComesFromTheCache() {
        String log = logOf("validate", "-Xlog:class+load", "[validate, /apps/hello.yaml]", "hello: OK");

        List<String> loads =
                log.lines().filter(line -> line.contains(" source: ")).toList();
        assertThat(loads).anyMatch(line -> line.endsWith(".cli.ValidateCommand source: shared objects file"));
        assertThat(loads)
                .filteredOn(line -> !line.endsWith("source: shared objects file"))
                .hasSizeLessThan(loads.size() / 20);
    }

    /** Level 1 is final, and so right only for trivial methods. A cache that was trained at it sends all there. */
    @Test
    void theCacheLeavesMethodsOpenToTheOptimisingCompiler() {
        String log = logOf("compile", "-XX:+PrintCompilation", "[validate, /apps/hello.yaml]", "hello: OK");

        List<String> levels = Pattern.compile(" ([1-4]) +\\S+::")
                .matcher(log)
                .results()
                .map(line -> line.group(1))
                .toList();
        assertThat(levels.stream().filter("1"::equals).count()).isLessThan(levels.size() / 2);
    }

    @Test
    void aCacheThatDoesNotSuitTheJvmIsReportedAndTheBrokerStartsWithoutIt() {
        String log = logOf(
                "unsuited",
                "-XX:-UseCompressedOops -XX:TieredStopAtLevel=1",
                "[local, --broker.apps=/apps, --broker.data=/tmp/data]",
                "Pod Broker is ready");

        assertThat(log).containsPattern("WARN.*AOT cache is not in use");
    }

    /** This variable's options come after the image's own, and so outrank them. */
    private String logOf(String pod, String javaOption, String arguments, String awaited) {
        installation.apply("""
                apiVersion: v1
                kind: Pod
                metadata: {name: %s}
                spec:
                  restartPolicy: Never
                  serviceAccountName: image
                  terminationGracePeriodSeconds: 0
                  volumes: [{name: apps, configMap: {name: apps}}]
                  containers:
                    - name: broker
                      image: localhost/pod-broker:test
                      args: %s
                      env: [{name: _JAVA_OPTIONS, value: "%s"}]
                      resources: {limits: {memory: 1Gi}}
                      volumeMounts: [{name: apps, mountPath: /apps/hello.yaml, subPath: hello.yaml}]
                """.formatted(pod, arguments, javaOption));
        return eventually()
                .until(
                        () -> installation
                                .cluster
                                .kubectl("", "logs", "--namespace", installation.namespace, pod)
                                .output(),
                        log -> log.contains(awaited));
    }
}
