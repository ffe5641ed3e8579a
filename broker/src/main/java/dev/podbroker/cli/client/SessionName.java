package dev.podbroker.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podbroker.catalog.AppRules;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments that pick one of the caller's sessions. */
final class SessionName {
    @Parameters(index = "0", paramLabel = "APP", description = "The app's name.")
    String app = "";

    @Option(names = "--name", paramLabel = "NAME", description = "A named session, which has a home of its own.")
    @Nullable
    String name;

    /** Its route, or one below it. The query is names and values in turn, where a null value is left out. */
    String target(String below, @Nullable String... query) {
        if (!AppRules.isName(app)) {
            throw ClientException.usage("'" + app + "' is no app's name. To see the names, run: podbroker apps");
        }
        List<String> pairs = new ArrayList<>();
        add(pairs, "name", name);
        for (int i = 0; i < query.length; i += 2) {
            add(pairs, query[i], query[i + 1]);
        }
        return "sessions/" + app + below + (pairs.isEmpty() ? "" : "?" + String.join("&", pairs));
    }

    /** What to type for this session. */
    String command(String verb) {
        return "podbroker " + verb + " " + app + (name == null ? "" : " --name=" + forShell(name));
    }

    private static String forShell(String word) {
        return word.matches("[-\\w.]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }

    private static void add(List<String> pairs, @Nullable String key, @Nullable String value) {
        if (value != null) {
            pairs.add(key + "=" + URLEncoder.encode(value, UTF_8).replace("+", "%20"));
        }
    }

    @Override
    public String toString() {
        return name == null ? app : app + " (" + name + ")";
    }
}
