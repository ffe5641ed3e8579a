package dev.podbroker.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.testing.Samples;
import java.util.Map;
import org.junit.jupiter.api.Test;

class OptionsTest {
    private final App app = Samples.app(Samples.WEB + """
            nodeTiers: [{name: gpu, authorizedGroups: [ml]}, {name: small}]
            userParams: [{name: theme, default: dark}, {name: audio, type: bool}]
            """);

    @Test
    void aUserWhoMayNotHaveTheDefaultTierGetsTheFirstThatTheyMay() {
        assertThat(Options.of(app, Samples.ada("ml"), Choices.NONE).tier().name())
                .isEqualTo("gpu");
        assertThat(Options.of(app, Samples.ada(), Choices.NONE).tier().name()).isEqualTo("small");
    }

    @Test
    void askingForTheDefaultsIsAllowedThoughOptionsAreOff() {
        App locked = Samples.app(
                Samples.WEB + "disableOptions: true\nnodeTiers: [{name: a}]\nuserParams: [{name: p, default: x}]");

        assertThat(Options.objections(
                        locked, Samples.ada(), new Choices("a", "example.com/web", "1", Map.of("p", "x"))))
                .isEmpty();
    }

    @Test
    void eachBadValueIsNamed() {
        Choices choices = new Choices(null, null, "1 2", Map.of("audio", "yes", "theme", "two\nlines", "other", ""));

        assertThat(Options.objections(app, Samples.ada(), choices))
                .extracting(Refusal::field)
                .containsExactly("imageTag", "params.audio", "params.other", "params.theme");
    }

    @Test
    void savedChoicesThatTheAppNoLongerAllowsFallBackToItsDefaults() {
        Choices saved = new Choices("retired", null, "2", Map.of("theme", "light", "retired", "x"));

        assertThat(saved.stillAllowed(app, Samples.ada()))
                .isEqualTo(new Choices(null, null, "2", Map.of("theme", "light")));
    }
}
