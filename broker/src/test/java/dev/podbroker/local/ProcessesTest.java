package dev.podbroker.local;

import static dev.podbroker.local.LocalFixture.script;
import static dev.podbroker.testing.Waits.withinAMinute;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.podbroker.session.Instance;
import dev.podbroker.session.StartException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class ProcessesTest extends LocalTestBase {
    /** Four processes: an orphan, a child, a child without its environment, and the program. */
    static final String FAMILY = """
            (sleep 600 & echo $! >> pids)
            sleep 600 & echo $! >> pids
            env -i /bin/sleep 600 & echo $! >> pids
            echo $$ >> pids
            wait
            """;

    @Test
    void aStopEndsChildrenAndOrphansButNoOtherSession() throws IOException {
        local.putApp("notes", script(FAMILY));
        local.putApp("other", script(FAMILY));
        LocalBackend backend = local.open();
        Instance instance = start(backend, "notes");
        start(backend, "other");
        List<ProcessHandle> family = local.processes("notes", 4);
        List<ProcessHandle> others = local.processes("other", 4);

        stopAndAwait(backend, instance);

        assertThat(family).noneMatch(ProcessTable::running);
        assertThat(others).allMatch(ProcessTable::running);
    }

    @Test
    void whatAProgramLeavesBehindEndsWithIt() throws IOException {
        local.putApp("notes", script("sleep 600 & echo $! > pids; exit 0"));
        LocalBackend backend = local.open();

        Instance ended = awaitEnd(backend, start(backend, "notes"));

        assertThat(ended.state()).isEqualTo(Instance.State.EXITED);
        long orphan = Long.parseLong(local.lines("notes", "pids", 1).get(0));
        withinAMinute()
                .until(() ->
                        ProcessHandle.of(orphan).filter(ProcessTable::running).isEmpty());
    }

    @Test
    void aProgramMayCleanUpAndIsTerminatingMeanwhile() throws IOException {
        local.putApp("notes", script("""
                trap 'echo asked > asked; sh -c "until [ -e go ]; do sleep 0.1; done; echo saved > saved"; exit' TERM
                echo $$ > pids
                while :; do sleep 0.1; done"""));
        LocalBackend backend = local.open(System.getenv(), Duration.ofMinutes(1));
        Instance instance = start(backend, "notes");
        local.processes("notes", 1);

        backend.workloads().stop(instance);
        local.lines("notes", "asked", 1);

        Instance meanwhile = start(backend, "notes");
        assertThat(meanwhile.uid()).isEqualTo(instance.uid());
        assertThat(meanwhile.state()).isEqualTo(Instance.State.TERMINATING);
        Files.createFile(local.home("notes").resolve("go"));
        stopAndAwait(backend, instance);
        assertThat(local.home("notes").resolve("saved")).hasContent("saved");
    }

    @Test
    void whatIgnoresTheRequestIsKilled() throws IOException {
        local.putApp("notes", script("trap '' TERM\n" + FAMILY));
        LocalBackend backend = local.open(System.getenv(), Duration.ofMillis(300));
        Instance instance = start(backend, "notes");
        List<ProcessHandle> family = local.processes("notes", 4);

        stopAndAwait(backend, instance);

        assertThat(family).noneMatch(ProcessTable::running);
    }

    @Test
    void closingLeavesNoProcessReportsNothingAndStartsNoMore() throws IOException {
        local.putApp("notes", script(FAMILY));
        local.putApp("late", script(FAMILY));
        LocalBackend backend = local.open();
        start(backend, "notes");
        List<ProcessHandle> family = local.processes("notes", 4);
        List<String> heard = new CopyOnWriteArrayList<>();
        backend.instances().watch(heard::add);

        backend.close();

        assertThat(family).noneMatch(ProcessTable::running);
        assertThat(heard).isEmpty();
        assertThat(local.data.resolve("processes")).isEmptyDirectory();
        assertThatThrownBy(() -> start(backend, "late"))
                .isInstanceOfSatisfying(
                        StartException.class,
                        failure -> assertThat(failure.mayPass()).isTrue());
    }

    @Test
    void aFloodOfOutputIsBoundedAndItsEndIsShownAsPlainText() throws IOException {
        local.putApp("notes", script("""
                line=%s; i=0
                while [ $i -lt 4000 ]; do echo $line; i=$((i + 1)); done
                printf '\\033[31mout of ink\\033[0m\\r\\n'; exit 3""".formatted("x".repeat(1000))));
        LocalBackend backend = local.open();

        Instance failed = awaitEnd(backend, start(backend, "notes"));

        assertThat(failed.cause().message())
                .startsWith("The app ended with exit code 3.")
                .endsWith("x\nout of ink");
        assertThat(local.data.resolve("logs").toFile().listFiles())
                .hasSize(2)
                .allMatch(log -> log.length() <= OutputLog.LARGEST_FILE);
        assertThat(local.data.resolve("logs").resolve(failed.sessionId() + ".log"))
                .content()
                .contains("out of ink");
    }

    @Test
    void aCrashShowsOnlyItsOwnRunEvenIfTheLogCannotBeWritten() throws IOException {
        local.putApp("notes", script("if [ -e ran ]; then echo second; else echo first; fi; touch ran; exit 1"));
        LocalBackend backend = local.open();
        Instance first = awaitEnd(backend, start(backend, "notes"));
        stopAndAwait(backend, first);
        Path log = local.data.resolve("logs").resolve(first.sessionId() + ".log");
        Files.delete(log);
        Files.createDirectory(log);

        assertThat(awaitEnd(backend, start(backend, "notes")).cause().message())
                .contains("second")
                .doesNotContain("first");
    }

    @Test
    void psFindsMarkedProcessesWhereThereIsNoProc() throws IOException {
        assumeTrue(Program.find("ps", root, System.getenv("PATH")).isPresent(), "ps is not installed");
        local.putApp("notes", script("echo $$ > pids; exec sleep 600"));
        String mark = ProcessTree.MARK + "=" + start(local.open(), "notes").uid();
        List<ProcessHandle> program = local.processes("notes", 1);

        withinAMinute()
                .untilAsserted(() -> assertThat(ProcessTable.markedByPs(mark)).isEqualTo(program));
    }
}
