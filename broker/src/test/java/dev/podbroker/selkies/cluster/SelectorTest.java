package dev.podbroker.selkies.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SelectorTest {
    private static final Pod POD = new PodBuilder()
            .withNewMetadata()
            .withLabels(Map.of("app", "vdi", "example.com/tier", "a"))
            .endMetadata()
            .build();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                   | true
            app=vdi                              | true
            app == vd                            | false
            app!=vdi                             | false
            other!=x                             | true
            app, example.com/tier in (b, a)      | true
            app=vdi,example.com/tier notin (a,b) | false
            !canary,app                          | true
            !app                                 | false
            """)
    void selectsAsKubernetesDoes(String text, boolean selected) {
        assertThat(Selector.parse(text).orElseThrow().selects(POD)).isEqualTo(selected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"a b", "=x", "!a=b", "a in b", "a=b;c", "a=b,,c"})
    void refusesWhatIsNoSelector(String text) {
        assertThat(Selector.parse(text)).isEmpty();
    }
}
