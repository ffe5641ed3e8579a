package dev.podbroker.appfile;

import static dev.podbroker.appfile.AppFiles.SOUND;
import static dev.podbroker.appfile.AppFiles.said;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.catalog.Problem;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MistakesTest {
    private AppFiles files;

    @BeforeEach
    void useFolder(@TempDir Path folder) {
        files = new AppFiles(folder);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            defualtTag: x | spec.defualtTag: unknown field; did you mean defaultTag?
            displayname: | spec.displayname: unknown field; did you mean displayName?
            tag: x | spec.tag: unknown field; did you mean defaultTag?
            port: 80 | spec.port: unknown field; it belongs one level down, under spec.container
            nodeLabel: x | spec.nodeLabel: unknown field; it belongs one level down, under spec.nodeTiers[]
            container: {home: {}} | spec.container.home: unknown field; it belongs one level up, under spec
            home: {colour: red} | spec.home.colour: unknown field; the fields here are mountPath, size, storageClassName
            appEnv: [{nmae: A, value: b}] | spec.appEnv[0].nmae: unknown field; did you mean name?
            appEnv: [{name: A}] | spec.appEnv[0].value: is required
            appEnv: [{name: A, value: }] | spec.appEnv[0].value: is required, and has no value
            appEnv: {A: b} | spec.appEnv: must be a list, not a mapping
            userParams: [{name: a, type: boolean}] | spec.userParams[0].type: 'boolean' is not one of bool, string; did you mean bool?
            userWritableFields: [nodetier] | did you mean nodeTier?
            container: {port: 0} | spec.container.port: must be at least 1, not '0'
            container: {port: 65536} | must be at most 65535, not '65536'
            container: {port: 80.5} | must be a whole number, not '80.5'
            container: {command: run me} | spec.container.command: must be a list, not 'run me'
            container: {command: [a, ~]} | spec.container.command[1]: must be text, not an empty value
            container: {command: [a: b]} | must be text, not a mapping; quote text that holds a colon
            maxSessions: 99999999999 | must be at most 2147483647
            disabled: maybe | must be true or false, not 'maybe'
            description: !important | the YAML tag !important; quote text that starts with !
            description: {{ .Values.text }} | quote text that starts with {{
            idle: {timeout: 1h, timeout: 2h} | spec.idle.timeout: is given twice, first on line 6
            nodeTiers: [{name: a, costPerHour: .inf}] | must be a number, not '.inf'
            podTemplate: {containers: []} | it belongs one level down, under spec.podTemplate.spec
            podTemplate: {spec: {containers: [{volumeMount: []}]}} | spec.podTemplate.spec.containers[0].volumeMount: unknown field; did you mean volumeMounts?
            podTemplate: {spec: {containers: [{volumes: []}]}} | it belongs one level up, under spec.podTemplate.spec
            podTemplate: {spec: {overhead: {memory: 2GB}}} | must be an amount such as 2, 500m or 4Gi, not '2GB'
            authorizedUsers: | spec.authorizedUsers: has no value
            authorizedGroups: null | spec.authorizedGroups: has no value
            authorization: ~ | spec.authorization: has no value
            authorization: {configMapRef: } | spec.authorization.configMapRef: is required
            nodeTiers: [{name: a, authorizedGroups: }] | spec.nodeTiers[0].authorizedGroups: has no value
            authorisedUsers: [ada] | did you mean authorizedUsers?
            """)
    void anErrorOfShapeIsSaidOnceAndLeavesNoSpec(String field, String error) {
        AppFile read = files.withSpec(field);

        assertThat(said(read)).singleElement().asString().startsWith("6: spec.").contains(error);
        assertThat(read.complete()).isTrue();
        assertThat(read.apps().get(0).stored().spec()).isNull();
        assertThat(read.apps().get(0).stored().fault()).contains(error);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            kind: BrokerAppConfig | kind: BrokerAppConfg | 2: kind: must be BrokerAppConfig, not 'BrokerAppConfg'
            kind: BrokerAppConfig | kind: App | 2: kind: must be BrokerAppConfig, not 'App'
            kind: | Kind: | 2: Kind: unknown field; did you mean kind?
            gcp.solutions/v1 | v1 | 1: apiVersion: must be gcp.solutions/v1, not 'v1'
            spec: | sepc: | 4: sepc: unknown field; did you mean spec?
            name: demo | name: demo, lables: {} | 3: metadata.lables: unknown field; did you mean labels?
            name: demo | name: demo, labels: {a: b c} | 3: metadata.labels.a: a label's value is
            name: demo | name: demo, annotations: {a b: c} | 3: metadata.annotations.a b: a key is
            """)
    void aSlipOutsideTheSpecLeavesAFaultyApp(String right, String wrong, String error) {
        AppFile read = files.read(SOUND.replace(right, wrong));

        assertThat(said(read)).singleElement().asString().startsWith(error);
        assertThat(read.apps().get(0).stored().fault()).contains(error);
    }

    @Test
    void sizesAreThoseOfTheCrd() {
        String tiers =
                IntStream.range(0, 32).mapToObj(i -> "{name: t" + i + "}, ").collect(Collectors.joining());

        assertThat(said(files.withSpec("nodeTiers: [" + tiers + "{name: " + "x".repeat(64) + "}]")))
                .containsExactly(
                        "6: spec.nodeTiers: has 33 items; the most allowed is 32",
                        "6: spec.nodeTiers[32].name: is longer than 63 characters");
    }

    @Test
    void oneRunShowsErrorsOfShapeAndOfRulesAlike() {
        AppFile read = files.withSpec("""
                maxAge: soon
                container:
                  prot: 80
                nodeTiers:
                  - small
                  - name: gpu
                    resources:
                      limits:
                        nvidia.com/gpu: many
                defaultTier: small
                """);

        assertThat(read.allFindings())
                .extracting(finding -> finding.line() + " " + finding.field())
                .containsExactly(
                        "6 spec.maxAge",
                        "8 spec.container.prot",
                        "10 spec.nodeTiers[0]",
                        "14 spec.nodeTiers[1].resources.limits.nvidia.com/gpu");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "''", "abc", "2GB", "-1", "1.2.3", "1e999", ".inf", "true", "Gi", "' 1'", "'1e'", "1,5Gi", "e", "4G1n",
                "E1"
            })
    void aBadAmountIsAnError(String amount) {
        AppFile read = files.withSpec("home:\n  size: " + amount);

        assertThat(read.allFindings())
                .filteredOn(Finding::isError)
                .extracting(Finding::field)
                .containsExactly("spec.home.size");
    }

    @Test
    void aBrokenRuleKeepsTheSpec() {
        AppFile read = files.withSpec(
                "authorization: {configMapRef: {name: elsewhere}}\nauthorizedUsers:\n- ada\n- '*@example.com'");

        assertThat(said(read))
                .singleElement()
                .asString()
                .startsWith("9: spec.authorizedUsers[1]: '*@example.com' is no RE2 pattern");
        assertThat(read.apps().get(0).stored().spec()).isNotNull();
    }

    @Test
    void anAbsentFieldIsPlacedAtItsNearestParent() {
        AppDocument app = files.withSpec("container:\n  command: [run]").apps().get(0);

        assertThat(app.locate(new Problem("spec.container.port", "is wanted"), Finding.Severity.WARNING))
                .hasToString(app.file() + ":6: warning: spec.container.port: is wanted");
    }

    @Test
    void aFindingIsOneLineWhateverTheFileHolds() {
        assertThat(said(files.withSpec("\"icon\\n\\_\": x")))
                .singleElement()
                .asString()
                .startsWith("6: spec.icon\\n\\u00A0: unknown field");
    }
}
