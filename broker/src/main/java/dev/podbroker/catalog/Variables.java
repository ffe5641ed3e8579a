package dev.podbroker.catalog;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** The variables that an app is given, and their {@code $(NAME)} expansion, which follows Kubernetes' rules. */
public final class Variables {
    public static final String HOST = "BROKER_HOST";
    public static final String PORT = "BROKER_PORT";
    public static final String BASE_PATH = "BROKER_BASE_PATH";
    public static final String USER = "BROKER_USER";
    public static final String SECRET = "BROKER_SECRET";
    public static final String APP_DIR = "BROKER_APP_DIR";
    public static final String RTC_CONFIG = "BROKER_RTC_CONFIG";
    public static final String POD_API = "BROKER_POD_API";
    public static final String PARAM_PREFIX = "BROKER_PARAM_";

    private static final Set<String> RESERVED =
            Set.of(HOST, PORT, BASE_PATH, USER, SECRET, APP_DIR, RTC_CONFIG, POD_API);

    private Variables() {}

    static boolean isReserved(String name) {
        return RESERVED.contains(name) || name.startsWith(PARAM_PREFIX);
    }

    /** A template that expands to exactly this text. */
    public static String literal(String text) {
        return text.replace("$", "$$");
    }

    /** Expands in one pass, so nothing in a value expands. {@code $$} gives {@code $}; unknown names stay. */
    public static String expand(String template, Map<String, String> values) {
        StringBuilder text = new StringBuilder();
        int at = 0;
        while (at < template.length()) {
            int close = template.startsWith("$(", at) ? template.indexOf(')', at) : -1;
            if (close >= 0) {
                text.append(values.getOrDefault(template.substring(at + 2, close), template.substring(at, close + 1)));
                at = close + 1;
            } else {
                text.append(template.charAt(at));
                at += template.startsWith("$$", at) ? 2 : 1;
            }
        }
        return text.toString();
    }

    /** The values of ordered templates, each of which sees the secret and those before it. */
    public static Map<String, String> resolve(Map<String, String> templates, String secret) {
        Map<String, String> values = new LinkedHashMap<>();
        values.put(SECRET, secret);
        templates.forEach((name, template) -> values.put(name, expand(template, values)));
        return values;
    }
}
