package dev.podbroker.cli;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podbroker.appfile.AppFile;
import dev.podbroker.appfile.Finding;
import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Catalog;
import dev.podbroker.identity.Keys;
import dev.podbroker.local.FileRevisions;
import dev.podbroker.testing.LocalBroker;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** The commands against a running broker in local mode. */
class RollbackCommandTest {
    private static final String FILE = """
            # Ours
            apiVersion: gcp.solutions/v1
            kind: BrokerAppConfig
            metadata: {name: NAME}
            spec:
              # What runs
              container:
                command: [sleep, "600"]
              defaultTag: "TAG"
              nodeTiers:
              - name: small
                resources: {requests: {cpu: CPU}}
                authorizedGroups: [GROUP]

              # Who may
              authorizedGroups: [GROUP]
            """;

    @TempDir
    static Path folder;

    private static LocalBroker broker;
    private final String name = "app-" + Keys.randomHex(3);
    private final Path file = broker.apps().resolve(name + ".yaml");

    @BeforeAll
    static void start() throws IOException {
        broker = new LocalBroker(folder);
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    @Test
    void goingBackChangesWhatRunsAndKeepsTodaysRulesEveryCommentAndTheFormerText() throws IOException {
        String first = save(text("1.0", "1", "old") + "  appEnv: [{name: A, value: \"yes: $(B)\"}]\n");
        String second = text("2.0", "2", "new") + "  podTemplate:\n    spec: {priority: 1}\n";
        save(second);
        assertThat(run(0, "revisions").lines())
                .satisfiesExactly(
                        line -> assertThat(line).startsWith("REVISION"),
                        line -> assertThat(line)
                                .startsWith("1        " + first)
                                .endsWith("appEnv, defaultTag (1.0), nodeTiers, podTemplate"),
                        line -> assertThat(line).startsWith("2 ").endsWith("the current one"));

        assertThat(run(0, "rollback")).contains("back to revision 1 (" + first + ")", name + ".yaml.1.bak");

        awaitRecorded(first);
        App app = broker.bean(Catalog.class).find(name).orElseThrow();
        assertThat(app.spec().authorizedGroups).containsExactly("new");
        assertThat(app.tiers().get(0).groups()).containsExactly("new");
        assertThat(file).content().contains("# Ours", "# What runs", "# Who may", "command: [sleep, \"600\"]");
        assertThat(file.resolveSibling(name + ".yaml.1.bak")).hasContent(second);
        assertThat(run(0, "rollback", "3")).contains("already");
        assertThat(run(0, "rollback", "2")).contains("back to revision 2");
    }

    @Test
    void aRevisionThatDiffersOnlyInTheSizeOfHomesLeavesTheAppAlone() throws IOException {
        save(text("1.0", "1", "staff") + "  home: {size: 500Gi}\n");
        String smaller = text("1.0", "1", "staff") + "  home: {size: 5Gi}\n";
        save(smaller);

        assertThat(run(0, "revisions")).contains("nothing that a rollback changes");
        assertThat(run(0, "rollback")).contains("Nothing changed", "home.size");

        assertThat(file).hasContent(smaller);
    }

    @Test
    void aFaultyEditGoesBackToTheLastSoundOne() throws IOException {
        String sound = save(text("1.0", "1", "staff"));
        Files.writeString(file, text("no tag", "1", "staff"));

        assertThat(run(0, "rollback")).contains(sound);

        assertThat(AppFile.read(file).allFindings()).noneMatch(Finding::isError);
    }

    @Test
    void aFileInFlowStyleIsLeftAloneAndTheEditIsSpeltOut() throws IOException {
        String flow = "{apiVersion: gcp.solutions/v1, kind: BrokerAppConfig, metadata: {name: " + name + "},\n"
                + " spec: {container: {command: [sleep, '1']}, defaultTag: TAG}}\n";
        save(flow.replace("TAG", "one"));
        save(flow.replace("TAG", "two"));

        assertThat(run(1, "rollback")).contains("left as it is", "defaultTag: \"one\"");

        assertThat(file).hasContent(flow.replace("TAG", "two"));
        try (Stream<Path> files = Files.list(broker.apps())) {
            assertThat(files.filter(each -> each.toString().contains(name))).containsExactly(file);
        }
    }

    @Test
    void aFileInUtf16IsLeftAloneAndTheEditIsSpeltOut() throws IOException {
        save(text("one", "1", "staff"));
        save(text("two", "1", "staff"));
        byte[] saved = text("two", "1", "staff").getBytes(UTF_16);
        Files.write(file, saved);

        assertThat(run(1, "rollback")).contains("UTF-8", "left as it is", "defaultTag: \"one\"");

        assertThat(file).hasBinaryContent(saved);
    }

    @Test
    void whatCannotBeDoneIsRefusedWithItsCause() throws IOException {
        assertThat(run(2, "rollback")).contains("holds an app named " + name);
        save(text("1.0", "1", "staff") + "  home: {}\n");
        assertThat(run(2, "rollback")).contains("has no earlier revision");
        assertThat(run(2, "rollback", "7")).contains("has no revision 7, only [1]");

        String pooled = text("1.0", "1", "staff") + "  disabled: true\n  warmPool: {size: 1}\n";
        save(pooled);
        assertThat(run(2, "rollback")).contains("does not fit", "cannot stand beside home");
        assertThat(file).hasContent(pooled);
    }

    private String text(String tag, String cpu, String group) {
        return FILE.replace("NAME", name)
                .replace("TAG", tag)
                .replace("CPU", cpu)
                .replace("GROUP", group);
    }

    /** Returns the revision's id, once the broker has recorded it. */
    private String save(String text) throws IOException {
        Files.writeString(file, text);
        String id = new App(AppFile.read(file).apps().get(0).stored(), null).revision();
        awaitRecorded(id);
        return id;
    }

    private void awaitRecorded(String id) {
        await().atMost(Duration.ofMinutes(1))
                .until(() -> new FileRevisions(broker.data())
                        .of(name).stream()
                                .reduce((earlier, later) -> later)
                                .filter(last -> last.id().equals(id))
                                .isPresent());
    }

    private String run(int exitCode, String command, String... more) {
        StringWriter output = new StringWriter();
        CommandLine line =
                PodBroker.commandLine().setOut(new PrintWriter(output)).setErr(new PrintWriter(output));
        String[] arguments = Stream.concat(
                        Stream.of(command, "--apps=" + broker.apps(), "--data=" + broker.data(), name), Stream.of(more))
                .toArray(String[]::new);
        assertThat(line.execute(arguments)).as(output::toString).isEqualTo(exitCode);
        return output.toString();
    }
}
