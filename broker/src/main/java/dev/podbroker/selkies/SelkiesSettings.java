package dev.podbroker.selkies;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.podbroker.settings.SettingsException;
import io.netty.util.NetUtil;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The settings of a Selkies installation, under the names that it gave them.
 *
 * @param params every {@code POD_BROKER_PARAM_} variable, known or not, without that prefix
 */
public record SelkiesSettings(Map<String, String> params, String clientId, String projectId) {

    public static final String USUAL_AUTH_HEADER = "x-goog-authenticated-user-email";
    public static final SelkiesSettings NONE = from(Map.of());

    private static final String PREFIX = "POD_BROKER_PARAM_";

    /** Refuses a value that could not be used later. */
    public SelkiesSettings {
        params = Collections.unmodifiableMap(new TreeMap<>(params));
        pattern(params, "AuthorizedUserRepoPattern");
        pattern(params, "MetadataFilterPattern");
        for (String range : list(params, "AddEgressCIDRs")) {
            if (!isRange(range)) {
                throw unusable("AddEgressCIDRs", "ranges such as 10.0.0.0/8", range);
            }
        }
        for (String record : list(params, "AddEgressSRVRecords")) {
            if (!Pattern.matches("[^:]*:[^:]*:[^:]+", record)) {
                throw unusable("AddEgressSRVRecords", "records such as turn:udp:example.com", record);
            }
        }
    }

    /**
     * Picks the settings out of a process's variables.
     *
     * @throws SettingsException if one cannot be used
     */
    public static SelkiesSettings from(Map<String, String> variables) {
        Map<String, String> params = new HashMap<>();
        variables.forEach((name, value) -> {
            if (name.startsWith(PREFIX)) {
                params.put(name.substring(PREFIX.length()), value);
            }
        });
        return new SelkiesSettings(
                params,
                variables.getOrDefault("OAUTH_CLIENT_ID", ""),
                given(variables, "PROJECT_ID")
                        .or(() -> given(params, "ProjectID"))
                        .orElse(""));
    }

    /** These settings, with the two that every bundle may count on filled in where they are missing. */
    public SelkiesSettings withDefaults(String launcherHost) {
        Map<String, String> all = new HashMap<>(params);
        all.put("Domain", given(params, "Domain").orElse(launcherHost));
        all.put("AuthHeader", authHeader());
        return new SelkiesSettings(all, clientId, projectId);
    }

    public String domain() {
        return params.getOrDefault("Domain", "");
    }

    /** The header that bundles match users by. Signing in does not depend on it. */
    public String authHeader() {
        return given(params, "AuthHeader").orElse(USUAL_AUTH_HEADER);
    }

    /** Selkies asked the machine's metadata service for this, which we never call. */
    public String region() {
        return params.getOrDefault("Region", "");
    }

    public String title() {
        return given(params, "Title").orElse("App Launcher");
    }

    public String theme() {
        return given(params, "Theme").orElse("light");
    }

    public String logoutUrl() {
        return given(params, "LogoutURL").orElse("https://" + domain() + "/_gcp_iap/clear_login_cookie");
    }

    /** What the whole of a repository that a user picks must match. */
    public Optional<Pattern> repositoryPattern() {
        return pattern(params, "AuthorizedUserRepoPattern");
    }

    /** Whether users may pick the repository for any app. */
    public boolean allowsRepository(String repository) {
        return repositoryPattern()
                .filter(pattern -> pattern.matches(repository))
                .isPresent();
    }

    /** Picks the annotations of an app that are passed on as its metadata. */
    public Optional<Pattern> metadataFilter() {
        return pattern(params, "MetadataFilterPattern");
    }

    public List<String> egressRanges() {
        return list(params, "AddEgressCIDRs");
    }

    /** Each as {@code service:proto:name}. */
    public List<String> egressRecords() {
        return list(params, "AddEgressSRVRecords");
    }

    /** Whether registries are asked for their tags. */
    public boolean findsImages() {
        return !"false".equals(params.get("EnableImagePuller"));
    }

    /** Whether each call of Selkies' API is logged. */
    public boolean debug() {
        return "true".equals(params.get("Debug"));
    }

    private static Optional<String> given(Map<String, String> values, String name) {
        return Optional.ofNullable(values.get(name)).filter(value -> !value.isBlank());
    }

    private static List<String> list(Map<String, String> params, String name) {
        return Arrays.stream(params.getOrDefault(name, "").split(",", -1))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
    }

    private static Optional<Pattern> pattern(Map<String, String> params, String name) {
        try {
            return given(params, name).map(Pattern::compile);
        } catch (PatternSyntaxException e) {
            throw new SettingsException(PREFIX + name + " is no RE2 pattern: " + e.getDescription());
        }
    }

    private static boolean isRange(String text) {
        String[] parts = text.split("/", -1);
        byte[] address = NetUtil.createByteArrayFromIpAddressString(parts[0]);
        return address != null
                && parts.length == 2
                && Pattern.matches("[0-9]{1,3}", parts[1])
                && Integer.parseInt(parts[1]) <= address.length * Byte.SIZE;
    }

    private static SettingsException unusable(String name, String wanted, String value) {
        return new SettingsException(PREFIX + name + " must list " + wanted + ", not '" + value + "'");
    }
}
