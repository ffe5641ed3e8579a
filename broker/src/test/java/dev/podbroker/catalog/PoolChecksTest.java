package dev.podbroker.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.identity.Keys;
import dev.podbroker.identity.User;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Launch;
import dev.podbroker.session.SessionKey;
import dev.podbroker.session.Stamp;
import dev.podbroker.settings.Routing;
import dev.podbroker.store.Json;
import dev.podbroker.testing.Samples;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PoolChecksTest {
    private static final String SCHEDULED =
            "warmPool: {schedule: {timeZone: UTC, windows: [{from: '9:00', to: '10:00', size: 1}]}}\n";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            container: {}, home: {}                                     | beside home
            container: {command: [app, "--user=$(BROKER_USER)"]}        | BROKER_USER in container.command
            container: {args: [-c, "echo ${BROKER_USER}"]}              | BROKER_USER in container.args
            container: {}, appEnv: [{name: WHO, value: $(BROKER_USER)}] | BROKER_USER in appEnv
            container: {}, podTemplate: {spec: {hostname: $BROKER_USER}} | BROKER_USER in podTemplate""")
    void aPoolIsRefusedBesideWhatNeedsToKnowTheUserUnlessItIsAlwaysEmpty(String fields, String reason) {
        String spec = String.join(
                "\n",
                Json.tree(Samples.yaml("{" + fields + "}")).properties().stream()
                        .map(field -> field.getKey() + ": " + field.getValue())
                        .toList());

        for (String pool : List.of("warmPool: {size: 1}\n", SCHEDULED)) {
            assertThat(Samples.app(pool + spec).fault().orElseThrow().message())
                    .startsWith("spec.warmPool: ")
                    .contains(reason);
        }
        assertThat(Samples.app("warmPool: {size: 0}\n" + spec).fault()).isEmpty();
    }

    @Test
    void aHeaderMayNameTheUserAndIsFilledInAtTheClaim() {
        App app = Samples.app(SCHEDULED + "container: {headers: {Who: '$(BROKER_USER) $(BROKER_SECRET)'}}");
        Keys keys = Keys.parse(Keys.generate());
        Launch launch = Launch.spare(app, Routing.HOST, keys);
        Stamp stamp = launch.stamp(new Launch.Place("0.0.0.0", 80, null, "/app", ""));
        Instance spare = new Instance(
                launch.name(), "uid", stamp, Instance.State.STARTED, null, null, Instant.EPOCH, null, true);
        User odd = User.of("$(broker_secret)$$@example.com");

        Instance claimed = spare.claimedBy(new SessionKey("web", odd, null), "session", 1, Choices.NONE);

        assertThat(app.fault()).isEmpty();
        assertThat(spare.headers(keys)).isEqualTo(Map.of("Who", launch.secret()));
        assertThat(claimed.headers(keys).values()).containsExactly(odd + " " + launch.secret(), odd.address());
    }
}
