package dev.podbroker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class ValidateCommandTest {
    private static final String SOUND = "defaultRepo: example.com/demo\ncontainer: {port: 80}\n";
    private static final String LISTED = SOUND + "authorization: {configMapRef: {name: users}}";

    @TempDir
    private Path folder;

    private record Run(int exit, List<String> out, List<String> err) {}

    @Test
    void passesTheAppsOfAFolderAndSkipsItsOtherFiles() throws IOException {
        write("a.yaml", app("one", SOUND) + "---\n" + app("two", SOUND));
        write("values.yml", "replicas: 2\n");

        assertThat(validate("", "a.yaml"))
                .isEqualTo(new Run(0, List.of("a.yaml: one: OK", "a.yaml: two: OK"), List.of()));
    }

    @Test
    void reportsEveryErrorAndStillNamesTheGoodApps() throws IOException {
        write("bad.yaml", app("bad", "container: {prot: 80}"));
        write("good.yaml", app("good", SOUND));

        assertThat(validate(""))
                .isEqualTo(new Run(
                        1,
                        List.of("good.yaml: good: OK"),
                        List.of(
                                "bad.yaml:4: spec.defaultRepo: is required on a cluster",
                                "bad.yaml:5: spec.container.prot: unknown field; did you mean port?")));
    }

    @Test
    void failsWhereANamedPathHoldsNoApp() throws IOException {
        write("values.yml", "replicas: 2\n");
        Files.createDirectory(folder.resolve("empty"));

        assertThat(validate("values.yml", "empty", "gone.yaml"))
                .isEqualTo(new Run(
                        1,
                        List.of(),
                        List.of(
                                "values.yml: holds no BrokerAppConfig",
                                "empty: holds no BrokerAppConfig",
                                "gone.yaml: does not exist")));
    }

    @Test
    void refusesANameThatIsUsedTwice() throws IOException {
        write("a.yaml", app("demo", SOUND));
        write("b.yaml", app("demo", SOUND));

        assertThat(validate(""))
                .isEqualTo(new Run(
                        1,
                        List.of("a.yaml: demo: OK"),
                        List.of("b.yaml:3: metadata.name: 'demo' is already the name of the app at a.yaml:3")));
    }

    @Test
    void warnsOnceAndPasses() throws IOException {
        write("a.yaml", app("demo", "container: {command: [run]}"));

        assertThat(validate("a.yaml"))
                .isEqualTo(
                        new Run(
                                0,
                                List.of("a.yaml: demo: OK"),
                                List.of(
                                        "a.yaml:4: warning: spec.defaultRepo: is not set, so this app runs in local mode only")));
    }

    @Test
    void checksAListOfUsersOnlyIfItIsAmongTheFiles() throws IOException {
        write("a.yaml", app("demo", LISTED));
        write("users.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: users}, data: {list: '(ada'}}");

        assertThat(validate("a.yaml").exit()).isZero();
        Run both = validate("");
        assertThat(both.exit()).isOne();
        assertThat(both.err())
                .singleElement()
                .asString()
                .startsWith("a.yaml:7: spec.authorization: '(ada' is no RE2 pattern");
    }

    private static String app(String name, String spec) {
        return "apiVersion: gcp.solutions/v1\nkind: BrokerAppConfig\nmetadata: {name: " + name + "}\nspec:\n"
                + spec.indent(2);
    }

    private void write(String name, String content) throws IOException {
        Files.writeString(folder.resolve(name), content);
    }

    private Run validate(String... names) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int exit = new CommandLine(new ValidateCommand())
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(Stream.of(names)
                        .map(name -> folder.resolve(name).toString())
                        .toArray(String[]::new));
        return new Run(exit, lines(out), lines(err));
    }

    private List<String> lines(StringWriter printed) {
        return printed.toString().replace(folder + File.separator, "").lines().toList();
    }
}
