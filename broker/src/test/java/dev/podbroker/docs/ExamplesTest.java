package dev.podbroker.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.commonmark.node.FencedCodeBlock;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.opentest4j.TestAbortedException;

class ExamplesTest {
    @TempDir
    Path scratch;

    @TestFactory
    List<DynamicTest> everyYamlExampleIsValid() throws IOException {
        List<DynamicTest> examples = Page.all().stream()
                .flatMap(page -> page.every(FencedCodeBlock.class)
                        .filter(block -> block.getInfo().matches("(?i)ya?ml.*"))
                        .map(block -> DynamicTest.dynamicTest(page.placeOf(block), () -> {
                            try {
                                new ExampleRules(scratch).check(block.getLiteral());
                            } catch (AssertionError fault) {
                                throw new AssertionError(page.placeOf(block) + ": " + fault.getMessage(), fault);
                            }
                        })))
                .toList();
        assertThat(examples).isNotEmpty();
        return examples;
    }

    @Test
    void noExampleEscapesForLackOfItsLabel() throws IOException {
        assertThat(Page.all().stream()
                        .flatMap(page -> page.every(FencedCodeBlock.class)
                                .filter(block -> block.getInfo().isEmpty()
                                        && block.getLiteral().matches("(?s)(#[^\n]*\n)*[a-z]\\w*:\\s.*"))
                                .map(page::placeOf))
                        .toList())
                .as("These look like YAML. Label each ```yaml, or ```text if it is not")
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            {colour: blue}                                                                              ; No rule covers
            [a, b]                                                                                      ; No rule covers
            {apiVersion: example.com/v1, kind: Thing, metadata: {name: a}}                              ; No rule covers
            {maxAge: 1h, maxAge: 2h}                                                                    ; Duplicate
            {idle: {timeot: 1h}}                                                                        ; timeot
            {spec: {defaultTier: none-such}}                                                            ; defaultTier
            {broker: {limits: {per-usr: 1} } }                                                          ; per-usr
            {broker: {port: -1} }                                                                       ; --port
            {spec: {config: {env: [{name: BROKER_URI, value: a}]} } }                                   ; BROKER_URI
            {gateway: {replica: 1} }                                                                    ; replica
            {settings: {prot: 1} }                                                                      ; prot
            {tlsSecurityProfile: {type: Newest} }                                                       ; Newest
            a: {{ nonesuch 1 }}                                                                         ; nonesuch
            {apiVersion: v1, kind: Service, metadata: {name: a}, spec: {ports: [{prot: 1}]} }           ; prot
            {apiVersion: gcp.solutions/v1, kind: BrokerUser, metadata: {name: a}, spec: {usr: a} }      ; usr
            {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: a}, spec: {} }   ; listeners
            """)
    void aFaultyExampleIsFound(String example, String cause) {
        Throwable found = catchThrowable(() -> new ExampleRules(scratch).check(example));
        if (found instanceof TestAbortedException toolMissing) {
            throw toolMissing;
        }
        assertThat(found).hasStackTraceContaining(cause);
    }
}
