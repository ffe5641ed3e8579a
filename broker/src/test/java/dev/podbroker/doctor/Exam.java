package dev.podbroker.doctor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podbroker.testing.Jar;
import dev.podbroker.testing.ToolRun;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/** The ways in which tests have the doctor look at the ward. */
record Exam(Ward ward) {
    interface Fault {
        void putIn() throws Exception;
    }

    /** Each key is all that the check must then say, with … for any text. */
    Stream<DynamicTest> faults(String check, Map<String, Fault> faults) {
        return new TreeMap<>(faults)
                .entrySet().stream()
                        .map(fault -> DynamicTest.dynamicTest(fault.getKey(), () -> {
                            try {
                                fault.getValue().putIn();
                                expect(List.of(check), fault.getKey());
                            } finally {
                                ward.cure();
                            }
                        }));
    }

    /** It waits, since the API server takes up changes of rights and CRDs a moment after they are written. */
    void expect(List<String> checks, String... remarks) {
        await().pollDelay(Duration.ZERO).atMost(Duration.ofMinutes(1)).untilAsserted(() -> {
            List<String> found = ward.examine(ward.api.admin(), Ward.AUTHORITY, checks);
            assertThat(found).hasSameSizeAs(remarks);
            for (int i = 0; i < remarks.length; i++) {
                assertThat(found.get(i)).containsSubsequence(remarks[i].split(" ?… ?", -1));
            }
        });
    }

    /** The packaged program, told of nothing but KUBECONFIG. */
    ToolRun command(String... arguments) {
        List<String> command = new ArrayList<>(Jar.built().command("doctor", "--namespace", Ward.NAMESPACE));
        command.addAll(List.of(arguments));
        Path kubeconfig = ward.api.kubeconfig();
        return ToolRun.isolated(kubeconfig.getParent(), Map.of("KUBECONFIG", kubeconfig.toString()), "", command);
    }
}
