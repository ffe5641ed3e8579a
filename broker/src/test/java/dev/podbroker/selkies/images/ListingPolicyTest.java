package dev.podbroker.selkies.images;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Choices;
import dev.podbroker.selkies.SelkiesSettings;
import dev.podbroker.settings.ImageSettings.ListTags;
import dev.podbroker.testing.Samples;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ListingPolicyTest {
    private static final String BUNDLE =
            "defaultRepo: r.test/web\nserviceName: web\nbundle: {configMapRef: {name: web}}\n";

    @ParameterizedTest
    @CsvSource(textBlock = """
            AUTO, true,  inline, ,      ,                             false
            AUTO, true,  bundle, ,      ,                             true
            AUTO, true,  inline, true,  ,                             true
            AUTO, true,  inline, ,      AuthorizedUserRepoPattern=.*, true
            AUTO, false, inline, ,      AuthorizedUserRepoPattern=.*, false
            AUTO, true,  bundle, ,      EnableImagePuller=false,      false
            ALL,  false, inline, ,      ,                             true
            ALL,  true,  inline, false, ,                             false
            ALL,  true,  locked, ,      ,                             false
            NONE, true,  bundle, true,  ,                             false
            """)
    void aRegistryIsAskedOnlyForAReason(
            ListTags mode, boolean onCluster, String kind, String annotation, String param, boolean asked) {
        App app =
                Samples.app(kind.equals("bundle") ? BUNDLE : Samples.WEB + "disableOptions: " + kind.equals("locked"));
        if (annotation != null) {
            app.stored().metadata().setAnnotations(Map.of(ListingPolicy.ANNOTATION, annotation));
        }
        String[] pair = (param == null ? "Title=x" : param).split("=", 2);
        SelkiesSettings selkies = SelkiesSettings.from(Map.of("POD_BROKER_PARAM_" + pair[0], pair[1]));

        assertThat(app.fault()).isEmpty();
        assertThat(new ListingPolicy(mode, selkies, onCluster).lists(app)).isEqualTo(asked);
    }

    @Test
    void onlyAllowedRepositoriesAreListedAndTheMostChosenFirst() {
        App app = new App(Samples.app(Samples.WEB).stored(), null, name -> !name.startsWith("closed"));
        Stream<Choices> sessions = Stream.concat(
                        IntStream.range(0, 30).mapToObj(n -> "r.test/a" + n),
                        Stream.of("r.test/z", "r.test/z", "closed.test/a", "closed.test/a"))
                .map(name -> new Choices(null, name, null, Map.of()));

        assertThat(new ListingPolicy(ListTags.ALL, SelkiesSettings.NONE, true).repositories(app, sessions))
                .hasSize(16)
                .startsWith("example.com/web")
                .contains("r.test/z")
                .doesNotContain("closed.test/a");
    }

    @ParameterizedTest
    @ValueSource(strings = {"localhost/busybox", "r.test/${PROJECT_ID}/app", "r.test/app:1", "r.test/../app", ""})
    void whatNoRegistryHoldsIsNotListed(String name) {
        assertThat(Repository.of(name)).isEmpty();
    }
}
