package dev.podbroker.cli;

import dev.podbroker.appfile.Finding;
import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Choices;
import dev.podbroker.catalog.Options;
import dev.podbroker.catalog.Refusal;
import dev.podbroker.identity.Caller;
import dev.podbroker.identity.User;
import dev.podbroker.kubernetes.ClusterRules;
import dev.podbroker.kubernetes.SessionObjects;
import dev.podbroker.session.Launch;
import dev.podbroker.session.SessionKey;
import dev.podbroker.settings.BrokerSettings;
import dev.podbroker.settings.Routing;
import dev.podbroker.settings.SettingsException;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "render", description = "Prints the objects of a session as YAML, without a cluster.")
final class RenderCommand implements Callable<Integer> {
    /** A real one is random. This one keeps the output the same from run to run. */
    private static final String NONCE = "0".repeat(32);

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

    @Override
    public Integer call() {
        User owner = User.parse(user).orElseThrow(() -> new SettingsException("--user must be a user's address"));
        AppCheck.Result checked =
                AppCheck.run(List.of(file), app -> app.check(ClusterRules::check, Finding.Severity.ERROR));
        checked.printFindings(command.commandLine().getErr());
        if (!checked.passed()) {
            return 1;
        }
        SessionObjects objects = new SessionObjects(namespace, BrokerSettings.Pods.DEFAULTS);
        KubernetesSerialization yaml = new KubernetesSerialization();
        String documents = checked.sound().stream()
                .flatMap(document -> objects.all(launch(new App(document.stored(), null), owner)).stream())
                .map(yaml::asYaml)
                .distinct()
                .collect(Collectors.joining());
        command.commandLine().getOut().print(documents);
        command.commandLine().getOut().flush();
        return 0;
    }

    /** Access rules are no concern here, so the user counts as a member of every tier's groups. */
    private Launch launch(App app, User owner) {
        Caller caller = new Caller(
                owner,
                app.tiers().stream()
                        .flatMap(each -> Stream.ofNullable(each.groups()))
                        .flatMap(List::stream)
                        .collect(Collectors.toSet()));
        Choices choices = new Choices(tier, null, null, params);
        List<Refusal> objections = Options.objections(app, caller, choices);
        if (!objections.isEmpty()) {
            throw new SettingsException(
                    app.name() + ": " + objections.get(0).cause().message());
        }
        SessionKey key = new SessionKey(app.name(), owner, null);
        return new Launch(key, key.id(), 1, app, Options.of(app, caller, choices), choices, routing, NONCE, "");
    }
}
