package dev.podbroker.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.catalog.Choices;
import dev.podbroker.catalog.Variables;
import dev.podbroker.settings.Routing;
import dev.podbroker.testing.Samples;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LaunchTest {
    private static final Launch.Place PLACE = new Launch.Place("0.0.0.0", 80, null, "/app", "http://broker:8081");

    @Test
    void aUsersValueNeverExpandsInAHeaderThoughTheAppsOwnTextDoes() {
        Launch launch =
                Samples.launch("""
                userParams: [{name: note}]
                appEnv: [{name: TOKEN, value: "t-$(BROKER_SECRET)"}]
                container: {headers: {X-Note: "$(BROKER_PARAM_note) $(TOKEN) $$(TOKEN) $(UNKNOWN)"}}
                """, new Choices(null, null, null, Map.of("note", "$(BROKER_SECRET)$")), Routing.HOST);

        String template = launch.stamp(PLACE).serving().headers().get("X-Note");

        assertThat(Variables.expand(template, Map.of(Variables.SECRET, "s3")))
                .isEqualTo("$(BROKER_SECRET)$ t-s3 $(TOKEN) $(UNKNOWN)");
    }

    @ParameterizedTest
    @CsvSource({"PATH, false, /web/", "PATH, true, /", "HOST, false, /"})
    void theBasePathIsWhereTheAppSeesItself(Routing routing, boolean stripPrefix, String basePath) {
        Launch launch = Samples.launch("container: {stripPrefix: " + stripPrefix + "}", Choices.NONE, routing);

        assertThat(launch.environment(PLACE)).containsEntry(Variables.BASE_PATH, basePath);
    }
}
