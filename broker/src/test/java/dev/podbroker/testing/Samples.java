package dev.podbroker.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Choices;
import dev.podbroker.catalog.Options;
import dev.podbroker.crds.AppSpec;
import dev.podbroker.crds.AppStatus;
import dev.podbroker.identity.Caller;
import dev.podbroker.identity.User;
import dev.podbroker.session.Launch;
import dev.podbroker.session.SessionKey;
import dev.podbroker.settings.Routing;
import dev.podbroker.store.Stored;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.Map;
import java.util.Set;

/** Resources for tests that need no store, written as YAML. */
public final class Samples {
    public static final User ADA = User.of("ada@example.com");
    public static final String WEB = "defaultRepo: example.com/web\ndefaultTag: \"1\"\ncontainer: {port: 80}\n";

    private static final KubernetesSerialization YAML = new KubernetesSerialization();

    private Samples() {}

    public static Map<?, ?> yaml(String text) {
        return YAML.unmarshal("---\n" + text, Map.class);
    }

    public static ObjectMeta metadata(String name) {
        ObjectMeta metadata = new ObjectMeta();
        metadata.setName(name);
        metadata.setGeneration(1L);
        return metadata;
    }

    /** An app named {@code web}. */
    public static App app(String spec) {
        return new App(Stored.read(metadata("web"), yaml(spec), null, AppSpec.class, AppStatus.class), null);
    }

    public static Caller ada(String... groups) {
        return new Caller(ADA, Set.of(groups));
    }

    /** Ada's launch of a sound app. */
    public static Launch launch(String spec, Choices choices, Routing routing) {
        App app = app(spec);
        assertThat(app.fault()).isEmpty();
        SessionKey key = new SessionKey(app.name(), ADA, null);
        return new Launch(
                key, key.id(), 1, app, Options.of(app, ada(), choices), choices, routing, "0123456789abcdef", "secret");
    }
}
