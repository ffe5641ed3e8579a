package dev.podbroker.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.crds.AppSpec;
import dev.podbroker.crds.AppStatus;
import dev.podbroker.selkies.SelkiesSettings;
import dev.podbroker.store.Stored;
import dev.podbroker.testing.Samples;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImageRulesTest {
    private static final SelkiesSettings PATTERN =
            SelkiesSettings.from(Map.of("POD_BROKER_PARAM_AuthorizedUserRepoPattern", "r\\.test/(team/.*|solo)"));
    private static final String STATUS = """
            images:
              - {repository: example.com/web, tags: ["2"], complete: true}
              - {repository: r.test/team/listed, tags: ["3"], complete: true}
              - {repository: r.test/team/stale, tags: ["3"], complete: false}
            """;

    private final App app = app(Samples.WEB, PATTERN);

    @ParameterizedTest
    @CsvSource(textBlock = """
                                    , 2, ''
                                    , 1, ''
                                    , 3, imageTag
            r.test/team/listed      , 3, ''
            r.test/team/listed      , 2, imageTag
            r.test/team/listed      ,  , imageTag
            r.test/team/stale       , 9, ''
            r.test/team/new         , 9, ''
            r.test/solo             ,  , ''
            r.test/solo-2           ,  , imageRepo
            other.test/r.test/solo  ,  , imageRepo
            r.test/team/../admin    ,  , imageRepo
            r.test/team/a:1         ,  , imageRepo
            'r.test/team/a" b: c'   ,  , imageRepo
            """)
    void theWholeRepositoryMustMatchAndOnlyACompleteListRefusesATag(String repository, String tag, String field) {
        assertThat(refused(app, image(repository, tag))).isEqualTo(field);
    }

    @Test
    void aDigestNeedsNoListing() {
        assertThat(refused(app, image(null, "sha256:" + "0".repeat(64)))).isEmpty();
    }

    @Test
    void aBundleTakesNoDigest() {
        App bundled = app("{bundle: {configMapRef: {name: b}}, serviceName: s, defaultRepo: example.com/web}", PATTERN);

        assertThat(refused(bundled, image(null, "sha256:" + "0".repeat(64)))).isEqualTo("imageTag");
        assertThat(refused(bundled, image(null, "2"))).isEmpty();
    }

    @Test
    void onlyATagThatItsRegistryDroppedCountsAsGone() {
        assertThat(ImageRules.whyGone(app, image(null, "3")).orElseThrow().message())
                .contains("the tag 3");
        assertThat(ImageRules.whyGone(app, image(null, "2"))).isEmpty();
        assertThat(ImageRules.whyGone(app, image("r.test/team/stale", "9"))).isEmpty();
        assertThat(ImageRules.whyGone(app, image("retired.test/web", "9"))).isEmpty();
    }

    @Test
    void withNoPatternOrNoLeaveOnlyTheAppsOwnRepositoryIsAllowed() {
        Choices other = image("r.test/solo", null);

        assertThat(refused(app(Samples.WEB, SelkiesSettings.NONE), other)).isEqualTo("imageRepo");
        assertThat(refused(
                        app(Samples.WEB + "enableUserConfigAuth: true\nuserWritableFields: [imageTag]", PATTERN),
                        other))
                .isEqualTo("imageRepo");
        assertThat(refused(app("defaultRepo: example.com/web:1", PATTERN), other))
                .isEqualTo("imageRepo");
    }

    @Test
    void aSavedImageThatHasGoneIsNoLongerOffered() {
        assertThat(image("r.test/team/listed", "2").stillAllowed(app, Samples.ada()))
                .isEqualTo(Choices.NONE);
        assertThat(image("retired.test/web", "2").stillAllowed(app, Samples.ada()))
                .isEqualTo(image(null, "2"));
    }

    @Test
    void aChosenRepositoryIsWhatRunsAndTakesNoWarmPod() {
        Options other = Options.of(app, Samples.ada(), image("r.test/solo", null));

        assertThat(other.image("example.com/web")).isEqualTo("r.test/solo:1");
        assertThat(other).isNotEqualTo(Options.defaults(app));
        assertThat(Options.of(app, Samples.ada(), image("example.com/web", null)))
                .isEqualTo(Options.defaults(app));
    }

    private static App app(String spec, SelkiesSettings settings) {
        return new App(
                Stored.read(
                        Samples.metadata("web"),
                        Samples.yaml(spec),
                        Samples.yaml(STATUS),
                        AppSpec.class,
                        AppStatus.class),
                null,
                settings::allowsRepository);
    }

    private static Choices image(String repository, String tag) {
        return new Choices(null, repository, tag, Map.of());
    }

    private static String refused(App app, Choices choices) {
        return Options.objections(app, Samples.ada(), choices).stream()
                .map(Refusal::field)
                .collect(Collectors.joining(" "));
    }
}
