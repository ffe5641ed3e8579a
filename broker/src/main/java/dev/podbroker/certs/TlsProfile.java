package dev.podbroker.certs;

import java.util.EnumSet;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.SSLEngine;

/**
 * What a listener offers to clients.
 *
 * @param cipherSuites by IANA's names, those of TLS 1.3 always among them
 * @param dropped the suites that were asked for and are not known
 */
public record TlsProfile(Version minVersion, List<String> cipherSuites, List<String> dropped) {
    public static final TlsProfile OLD = of(Version.TLS10, CipherSuites.OLD);
    public static final TlsProfile INTERMEDIATE = of(Version.TLS12, CipherSuites.INTERMEDIATE);
    public static final TlsProfile MODERN = of(Version.TLS13, CipherSuites.MODERN);

    static {
        // Else one TLS 1.2 connection could ask for handshake after handshake. The JDK has only this switch for it.
        System.getProperties().putIfAbsent("jdk.tls.rejectClientInitiatedRenegotiation", "true");
    }

    public enum Version {
        TLS10("TLSv1"),
        TLS11("TLSv1.1"),
        TLS12("TLSv1.2"),
        TLS13("TLSv1.3");

        private final String protocol;

        Version(String protocol) {
            this.protocol = protocol;
        }

        /** As Kubernetes and OpenShift write it. */
        String text() {
            return "Version" + name();
        }
    }

    /** Takes OpenSSL's and IANA's names alike. */
    static TlsProfile of(Version minVersion, List<String> ciphers) {
        List<String> dropped = ciphers.stream()
                .filter(name -> CipherSuites.standardName(name).isEmpty())
                .toList();
        if (dropped.size() == ciphers.size()) {
            throw new IllegalArgumentException("none of the ciphers " + ciphers + " is known");
        }
        List<String> suites = Stream.concat(CipherSuites.MODERN.stream(), ciphers.stream())
                .flatMap(name -> CipherSuites.standardName(name).stream())
                .distinct()
                .toList();
        return new TlsProfile(minVersion, suites, dropped);
    }

    /** What the JDK lacks or forbids, such as TLS 1.0, stays off. */
    void applyTo(SSLEngine engine) {
        List<String> protocols = List.of(engine.getSupportedProtocols());
        List<String> suites = List.of(engine.getSupportedCipherSuites());
        engine.setEnabledProtocols(EnumSet.range(minVersion, Version.TLS13).stream()
                .map(version -> version.protocol)
                .filter(protocols::contains)
                .toArray(String[]::new));
        engine.setEnabledCipherSuites(
                cipherSuites.stream().filter(suites::contains).toArray(String[]::new));
    }

    @Override
    public String toString() {
        return minVersion.protocol + " or later, with " + cipherSuites.size() + " cipher suites";
    }
}
