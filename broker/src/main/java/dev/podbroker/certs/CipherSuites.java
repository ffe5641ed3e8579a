package dev.podbroker.certs;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The cipher suites of the profiles. Each list has OpenSSL's names, as OpenShift writes them. */
final class CipherSuites {
    static final List<String> MODERN =
            List.of("TLS_AES_128_GCM_SHA256", "TLS_AES_256_GCM_SHA384", "TLS_CHACHA20_POLY1305_SHA256");

    static final List<String> INTERMEDIATE = extend(
            MODERN,
            "ECDHE-ECDSA-AES128-GCM-SHA256",
            "ECDHE-RSA-AES128-GCM-SHA256",
            "ECDHE-ECDSA-AES256-GCM-SHA384",
            "ECDHE-RSA-AES256-GCM-SHA384",
            "ECDHE-ECDSA-CHACHA20-POLY1305",
            "ECDHE-RSA-CHACHA20-POLY1305");

    static final List<String> OLD = extend(
            INTERMEDIATE,
            "ECDHE-ECDSA-AES128-SHA256",
            "ECDHE-RSA-AES128-SHA256",
            "ECDHE-ECDSA-AES128-SHA",
            "ECDHE-RSA-AES128-SHA",
            "ECDHE-ECDSA-AES256-SHA384",
            "ECDHE-RSA-AES256-SHA384",
            "ECDHE-ECDSA-AES256-SHA",
            "ECDHE-RSA-AES256-SHA",
            "AES128-GCM-SHA256",
            "AES256-GCM-SHA384",
            "AES128-SHA256",
            "AES256-SHA256",
            "AES128-SHA",
            "AES256-SHA",
            "DES-CBC3-SHA");

    private static final List<String> KNOWN =
            extend(OLD, "DHE-RSA-AES128-GCM-SHA256", "DHE-RSA-AES256-GCM-SHA384", "DHE-RSA-CHACHA20-POLY1305");

    private CipherSuites() {}

    /** IANA's name, which is Java's, for a suite under either name. Empty for one that no profile may use. */
    static Optional<String> standardName(String name) {
        return KNOWN.stream()
                .filter(known -> known.equals(name) || translate(known).equals(name))
                .map(CipherSuites::translate)
                .findFirst();
    }

    private static String translate(String openSsl) {
        if (MODERN.contains(openSsl)) {
            return openSsl;
        }
        int end = openSsl.contains("DHE-") ? openSsl.indexOf("SA-") + "SA-".length() : 0;
        String exchange = end == 0 ? "RSA-" : openSsl.substring(0, end);
        String cipher = openSsl.substring(end)
                .replaceFirst("^AES(\\d+)-SHA", "AES$1-CBC-SHA")
                .replace("AES", "AES-")
                .replace("POLY1305", "POLY1305-SHA256")
                .replace("DES-CBC3", "3DES-EDE-CBC");
        return ("TLS-" + exchange + "WITH-" + cipher).replace('-', '_');
    }

    private static List<String> extend(List<String> base, String... more) {
        return Stream.concat(base.stream(), Stream.of(more)).toList();
    }
}
