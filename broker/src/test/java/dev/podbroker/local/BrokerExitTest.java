package dev.podbroker.local;

import static dev.podbroker.local.LocalFixture.script;
import static dev.podbroker.testing.Waits.withinAMinute;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What becomes of the processes when the broker itself is signalled. */
class BrokerExitTest extends LocalTestBase {
    private final List<ProcessHandle> started = new ArrayList<>();

    @AfterEach
    void endWhatWasStarted() {
        started.forEach(ProcessHandle::destroyForcibly);
    }

    /** SIGTERM stands in for SIGINT, which a build that runs in the background ignores. The JVM treats both alike. */
    @Test
    void aSignalToTheBrokerAndItsChildrenAtOnceIsNoCrash() throws Exception {
        Process broker = startBroker();
        List<ProcessHandle> family = family();

        broker.toHandle().destroy();
        family.forEach(ProcessHandle::destroy);
        withinAMinute()
                .untilAsserted(() -> assertThat(local.data.resolve("processes")).isEmptyDirectory());
        broker.getOutputStream().close();

        assertThat(broker.waitFor(1, TimeUnit.MINUTES)).isTrue();
        assertThat(root.resolve("states")).hasContent("STARTED");
    }

    @Test
    void theNextStartEndsWhatAKilledBrokerLeft() throws Exception {
        Process broker = startBroker();
        List<ProcessHandle> family = family();
        assertThatThrownBy(local::open).hasMessageContaining("in use by another broker");

        broker.toHandle().destroyForcibly();
        assertThat(broker.waitFor(1, TimeUnit.MINUTES)).isTrue();
        assertThat(family).allMatch(ProcessTable::running);
        LocalBackend next = local.open();

        assertThat(family).noneMatch(ProcessTable::running);
        assertThat(next.instances().all()).isEmpty();
        assertThat(local.data.resolve("processes")).isEmptyDirectory();
    }

    @Test
    void aRecordedPidIsEndedOnlyIfItStartedAtTheRecordedTime() throws IOException {
        ProcessHandle ours = startSleeper();
        ProcessHandle stranger = startSleeper();
        Path records = Files.createDirectories(local.data.resolve("processes"));
        Files.writeString(records.resolve("damaged.json"), "{");
        Files.writeString(records.resolve(UUID.randomUUID() + ".json"), """
                {"processes": [{"pid": %d, "startedAt": "%s"}, {"pid": %d, "startedAt": "%s"}]}""".formatted(
                        ours.pid(),
                        ProcessTable.startOf(ours),
                        stranger.pid(),
                        ProcessTable.startOf(stranger).minusSeconds(60)));

        local.open();

        assertThat(ProcessTable.running(ours)).isFalse();
        assertThat(ProcessTable.running(stranger)).isTrue();
    }

    @Test
    void aCopyOfADataFolderInUseEndsNothing() throws IOException {
        ProcessHandle inUse = startSleeper();
        new ProcessRecords(local.data.resolve("processes"))
                .save(UUID.randomUUID().toString(), List.of(inUse));

        local.open();

        assertThat(ProcessTable.running(inUse)).isTrue();
    }

    private Process startBroker() throws IOException {
        local.putApp("notes", script(ProcessesTest.FAMILY));
        Process broker = new ProcessBuilder(
                        LocalFixture.JAVA,
                        "-cp",
                        System.getProperty("java.class.path"),
                        StandaloneBroker.class.getName(),
                        root.toString())
                .redirectErrorStream(true)
                .redirectOutput(root.resolve("broker.log").toFile())
                .start();
        started.add(broker.toHandle());
        return broker;
    }

    private List<ProcessHandle> family() {
        List<ProcessHandle> family = local.processes("notes", 4);
        started.addAll(family);
        return family;
    }

    private ProcessHandle startSleeper() throws IOException {
        ProcessHandle sleeper = new ProcessBuilder("sleep", "600").start().toHandle();
        started.add(sleeper);
        return sleeper;
    }
}
