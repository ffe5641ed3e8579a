package dev.podbroker.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.ImageRules;
import dev.podbroker.crds.AppSpec;
import dev.podbroker.crds.AppStatus;
import dev.podbroker.store.Stored;
import dev.podbroker.testing.Samples;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AppHealthTest {
    @ParameterizedTest
    @ValueSource(
            strings = {"DomainsAccepted", "DomainsRouted", "CertificateReady", "CertificateServed", "ImagesPulled"})
    void aConditionThatFailsDegradesAnAppThatStillLaunches(String type) {
        String status = "conditions: [{type: Ready, status: 'True'}, {type: %s, status: '%s', reason: Why}]";

        assertThat(healthOf(status.formatted(type, "False"))).isEqualTo("Degraded Why");
        assertThat(healthOf(status.formatted(type, "True"))).isEqualTo("Ready");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            conditions: [{type: Ready, status: 'False', reason: NoSecret}] | Not ready NoSecret
            warmPool: {size: 2, ready: 0, reason: WaitingForApp}           | Ready
            warmPool: {size: 2, ready: 0, reason: PullingImage}            | Ready
            warmPool: {size: 2, ready: 0, reason: Unschedulable}           | Degraded Unschedulable
            images: [{repository: example.com/web, message: denied}]       | Degraded TagsNotListed
            images: [{repository: example.com/chosen, message: denied}]    | Ready
            """)
    void onlyWhatAnAdminCanMendCountsAgainstAnApp(String status, String health) {
        assertThat(healthOf(status)).isEqualTo(health);
    }

    @Test
    void aRepositoryWithManyTagsIsNoFault() {
        assertThat(healthOf("images: [{repository: example.com/web, message: " + ImageRules.MORE_TAGS + "}]"))
                .isEqualTo("Ready");
    }

    @Test
    void anAppIsPendingUntilTheControllerHasSeenIt() {
        assertThat(AppHealth.of(Samples.app(Samples.WEB)).word()).isEqualTo("Pending");
    }

    private static String healthOf(String status) {
        AppHealth health = AppHealth.of(new App(
                Stored.read(
                        Samples.metadata("web"),
                        Samples.yaml(Samples.WEB),
                        Samples.yaml("observedGeneration: 1\n" + status),
                        AppSpec.class,
                        AppStatus.class),
                null));
        return health.word()
                + (health.cause() == null ? "" : " " + health.cause().reason());
    }
}
