package dev.podbroker.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podbroker.catalog.AppRules;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** What the service CA's keepers share: the annotations that ask for their work, and Secrets as text. */
final class CertObjects {
    static final String CA_SECRET = AppRules.PRIVATE_SECRET_PREFIX + "ca";
    static final String TLS_TYPE = "kubernetes.io/tls";
    static final String BUNDLE_ENTRY = "service-ca.crt";

    static final String ROTATE = "app.broker/rotate";
    static final String SECRET_NAME = "app.broker/serving-cert-secret-name";
    static final String ERROR = "app.broker/serving-cert-error";
    static final String INJECT_BUNDLE = "app.broker/inject-cabundle";
    static final String INJECT_TLS = "app.broker/inject-tls";

    /** The label on a leaf's Secret, which names its Service. */
    static final String ISSUED_FOR = "app.broker/serving-cert-for";

    /** Timers stand still while a machine is suspended, and certificates age all the same. */
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);

    private CertObjects() {}

    static boolean asksFor(HasMetadata object, String annotation) {
        return "true".equals(Names.annotation(object, annotation));
    }

    static Map<String, String> entriesOf(Secret secret) {
        Map<String, String> entries = new TreeMap<>(secret.getData());
        entries.replaceAll((key, value) -> new String(Base64.getDecoder().decode(value), UTF_8));
        return entries;
    }

    static Map<String, String> dataOf(Map<String, String> entries) {
        Map<String, String> data = new TreeMap<>(entries);
        data.replaceAll((key, value) -> encode(value));
        return data;
    }

    static String encode(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    }

    static Optional<Duration> reviewAt(Instant due, Instant now) {
        return Optional.of(due.isAfter(now.plus(LONGEST_WAIT)) ? LONGEST_WAIT : Duration.between(now, due));
    }
}
