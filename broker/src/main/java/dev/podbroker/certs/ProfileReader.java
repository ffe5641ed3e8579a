package dev.podbroker.certs;

import dev.podbroker.certs.TlsProfile.Version;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** Reads a profile in either of OpenShift's forms. A bad one is an IllegalArgumentException that says why. */
public final class ProfileReader {
    static final String SERVING_INFO = "servingInfo";
    static final String MIN_VERSION = "minTLSVersion";
    static final String CIPHER_SUITES = "cipherSuites";

    private static final String SECURITY_PROFILE = "tlsSecurityProfile";
    private static final Set<String> KINDS = Set.of("GenericOperatorConfig", "GenericControllerConfig");
    private static final YAMLMapper YAML = new YAMLMapper();

    private ProfileReader() {}

    static TlsProfile ofText(String text) {
        JsonNode document = parse(text);
        if (document.has(SECURITY_PROFILE)) {
            if (document.has(SERVING_INFO)) {
                throw new IllegalArgumentException("it has both " + SERVING_INFO + " and " + SECURITY_PROFILE);
            }
            return ofSecurityProfile(document.path(SECURITY_PROFILE));
        }
        if (!isServingConfig(document)) {
            throw new IllegalArgumentException("it has neither " + SERVING_INFO + " nor " + SECURITY_PROFILE);
        }
        return ofFields(SERVING_INFO, document.path(SERVING_INFO), CIPHER_SUITES);
    }

    /** From our own entry, or else the first that holds a profile. Empty if the ConfigMap has no entry yet. */
    public static Optional<TlsProfile> ofEntries(Map<String, String> entries) {
        return Optional.ofNullable(entries.get(ProfileInjection.ENTRY))
                .or(() -> new TreeMap<>(entries)
                        .values().stream()
                                .filter(text -> text.contains(SERVING_INFO) || text.contains(SECURITY_PROFILE))
                                .findFirst())
                .or(() -> entries.values().stream().findFirst())
                .map(ProfileReader::ofText);
    }

    /** From {@code spec.tlsSecurityProfile} of an APIServer, which may be missing. */
    public static TlsProfile ofSecurityProfile(JsonNode profile) {
        if (isUnset(profile)) {
            return TlsProfile.INTERMEDIATE;
        }
        return switch (profile.path("type").asString("")) {
            case "Old" -> TlsProfile.OLD;
            case "Intermediate" -> TlsProfile.INTERMEDIATE;
            case "Modern" -> TlsProfile.MODERN;
            case "Custom" -> ofFields(SECURITY_PROFILE + ".custom", profile.path("custom"), "ciphers");
            default ->
                throw new IllegalArgumentException(
                        SECURITY_PROFILE + ".type must be Old, Intermediate, Modern or Custom, in " + profile);
        };
    }

    static JsonNode parse(String text) {
        try {
            return YAML.readTree(text);
        } catch (JacksonException e) {
            throw new IllegalArgumentException(
                    "it is not valid YAML: " + e.getOriginalMessage().replaceAll("\\s+", " "), e);
        }
    }

    static boolean isServingConfig(JsonNode document) {
        return document.has(SERVING_INFO)
                || KINDS.contains(document.path("kind").asString(""));
    }

    private static TlsProfile ofFields(String path, JsonNode fields, String ciphersKey) {
        if (!isUnset(fields) && !fields.isObject()) {
            throw new IllegalArgumentException(path + " must be a mapping");
        }
        // Other keys are for other programs, but a slip in one of these two would silently weaken the profile.
        for (String key : fields.propertyNames()) {
            String lower = key.toLowerCase(Locale.ROOT);
            String meant = lower.startsWith("min") ? MIN_VERSION : lower.startsWith("cipher") ? ciphersKey : key;
            if (!meant.equals(key)) {
                throw new IllegalArgumentException(path + "." + key + " is unknown; did you mean " + meant + "?");
            }
        }
        return TlsProfile.of(
                versionOf(path + "." + MIN_VERSION, fields.path(MIN_VERSION)),
                ciphersOf(path + "." + ciphersKey, fields.path(ciphersKey)));
    }

    private static Version versionOf(String path, JsonNode given) {
        if (isUnset(given)) {
            return Version.TLS12;
        }
        return Stream.of(Version.values())
                .filter(version -> version.text().equals(given.asString("")))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        path + " must be one of VersionTLS10 to VersionTLS13, not " + given));
    }

    private static List<String> ciphersOf(String path, JsonNode given) {
        if (isUnset(given)) {
            return CipherSuites.INTERMEDIATE;
        }
        if (!given.isArray() || !given.valueStream().allMatch(JsonNode::isString)) {
            throw new IllegalArgumentException(path + " must be a list of names");
        }
        return given.valueStream().map(JsonNode::asString).toList();
    }

    private static boolean isUnset(JsonNode value) {
        return value.isContainer() ? value.isEmpty() : value.asString("").isEmpty();
    }
}
