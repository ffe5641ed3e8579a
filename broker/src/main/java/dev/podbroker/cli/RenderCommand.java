package dev.podbroker.cli;

import dev.podbroker.appfile.AppDocument;
import dev.podbroker.appfile.Finding;
import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Choices;
import dev.podbroker.catalog.Problem;
import dev.podbroker.catalog.RefusedException;
import dev.podbroker.crds.AppSpec;
import dev.podbroker.identity.User;
import dev.podbroker.kubernetes.ClusterRules;
import dev.podbroker.kubernetes.SessionObjects;
import dev.podbroker.preview.BundleRendering;
import dev.podbroker.preview.SampleLaunch;
import dev.podbroker.selkies.SelkiesSettings;
import dev.podbroker.selkies.bundle.BundleException;
import dev.podbroker.selkies.bundle.Bundles;
import dev.podbroker.selkies.bundle.Tenant;
import dev.podbroker.session.Launch;
import dev.podbroker.settings.BrokerSettings;
import dev.podbroker.settings.Routing;
import dev.podbroker.settings.SettingsException;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "render", description = "Prints the objects of a session as YAML, without a cluster.")
final class RenderCommand implements Callable<Integer> {
    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec command;

    @Parameters(paramLabel = "APP.yaml", description = "An app file. Each app in it is rendered.")
    @SuppressWarnings("NullAway.Init")
    Path file;

    @Option(names = "--user", paramLabel = "USER", description = "Default: ${DEFAULT-VALUE}.")
    String user = "user@example.com";

    @Option(names = "--tier", paramLabel = "NAME", description = "Default: the app's default tier.")
    @Nullable
    String tier;

    @Option(names = "--param", paramLabel = "NAME=VALUE", description = "A user param. May be repeated.")
    Map<String, String> params = new HashMap<>();

    @Option(names = "--routing", paramLabel = "path|host", description = "Default: path.")
    Routing routing = Routing.PATH;

    @Option(names = "--namespace", paramLabel = "NAME", description = "The broker's. Default: ${DEFAULT-VALUE}.")
    String namespace = BrokerSettings.DEFAULT_NAMESPACE;

    @Option(
            names = "--bundles",
            paramLabel = "DIR",
            description = "For Selkies apps: holds a folder for each ConfigMap, with a file for each key.")
    @Nullable
    Path bundles;

    @Option(
            names = "--context",
            paramLabel = "FILE",
            description =
                    "For Selkies apps: a recorded context. Prints what Selkies would apply in it, whatever the other options say.")
    @Nullable
    Path context;

    @Override
    public Integer call() {
        User owner = User.parse(user).orElseThrow(() -> new SettingsException("--user must be a user's address"));
        BundleFolder folder = new BundleFolder(bundles);
        AppCheck.Result checked = AppCheck.run(
                List.of(file), (app, configMaps) -> app.check(RenderCommand::problems, Finding.Severity.ERROR));
        checked.printFindings(command.commandLine().getErr());
        if (!checked.passed()) {
            return 1;
        }
        Set<String> documents = new LinkedHashSet<>();
        for (AppDocument document : checked.sound()) {
            try {
                render(new App(document.stored(), null), owner, folder.behind(checked.configMaps()))
                        .forEach(documents::add);
            } catch (BundleException e) {
                String hint = bundles == null && e.isMissing() ? "; name the folder that holds it with --bundles" : "";
                command.commandLine()
                        .getErr()
                        .println(document.locate(
                                new Problem("spec.bundle", e.getMessage() + hint), Finding.Severity.ERROR));
                return 1;
            }
        }
        command.commandLine().getOut().print(String.join("", documents));
        command.commandLine().getOut().flush();
        return 0;
    }

    /** What is wrong with a bundle shows when it is rendered. */
    private static List<Problem> problems(AppSpec spec) {
        return spec.bundle == null ? ClusterRules.check(spec) : List.of();
    }

    private Stream<String> render(App app, User owner, Function<String, Optional<Map<String, String>>> configMaps) {
        SessionObjects objects = new SessionObjects(namespace, BrokerSettings.Pods.DEFAULTS);
        if (app.spec().bundle == null) {
            if (context != null) {
                throw new SettingsException("--context is for apps with a bundle, and " + app.name() + " has none");
            }
            return objects.all(launch(app, owner)).stream().map(new KubernetesSerialization()::asYaml);
        }
        BundleRendering rendering = new BundleRendering(app, Bundles.of(app.spec(), configMaps));
        return context != null
                ? rendering.asSelkies(context)
                : rendering.asOurs(
                        Tenant.sample(owner, launch(app, owner).choices()),
                        SelkiesSettings.from(System.getenv()),
                        objects);
    }

    private Launch launch(App app, User owner) {
        try {
            return SampleLaunch.of(app, owner, new Choices(tier, null, null, params), routing);
        } catch (RefusedException e) {
            throw new SettingsException(app.name() + ": " + e.getMessage());
        }
    }
}
