package dev.podbroker.certs;

import static java.util.Objects.requireNonNull;

import io.netty.handler.ssl.SslContext;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.springframework.boot.ssl.pem.PemContent;

/**
 * A certificate that has been checked, and is ready to serve.
 *
 * @param names its host names in lower case, wildcards as they are written
 */
record ServerCertificate(CertificateSource.Pem pem, Set<String> names, Instant expires, SslContext context) {
    private static final int DNS_NAME = 2;
    /** The issuer's clock may be ahead of ours. */
    private static final Duration CLOCK_SKEW = Duration.ofMinutes(5);

    /** Throws an IllegalArgumentException that says why the certificate cannot serve, and quotes nothing of the key. */
    static ServerCertificate of(CertificateSource.Pem pem, Instant now) {
        List<X509Certificate> chain = chainOf(pem.chain());
        X509Certificate own = chain.get(0);
        PrivateKey key = keyOf(pem.key());
        Instant begins = own.getNotBefore().toInstant();
        Instant expires = own.getNotAfter().toInstant();
        if (now.isAfter(expires)) {
            throw new IllegalArgumentException("the certificate expired at " + expires);
        }
        if (now.plus(CLOCK_SKEW).isBefore(begins)) {
            throw new IllegalArgumentException("the certificate is not valid before " + begins);
        }
        if (!belongTogether(key, own.getPublicKey())) {
            throw new IllegalArgumentException("the key is not that of the first certificate");
        }
        return new ServerCertificate(pem, namesOf(own), expires, TlsProfile.contextFor(key, chain));
    }

    private static List<X509Certificate> chainOf(String text) {
        try {
            return requireNonNull(PemContent.of(text)).getCertificates();
        } catch (RuntimeException e) {
            throw new IllegalArgumentException("it holds no well-formed certificate in PEM", e);
        }
    }

    private static PrivateKey keyOf(String text) {
        try {
            return requireNonNull(requireNonNull(PemContent.of(text)).getPrivateKey());
        } catch (RuntimeException e) {
            throw new IllegalArgumentException("the key is not an unencrypted private key in PEM", e);
        }
    }

    private static boolean belongTogether(PrivateKey key, PublicKey certified) {
        String algorithm = switch (key.getAlgorithm()) {
            case "RSA" -> "SHA256withRSA";
            case "EC" -> "SHA256withECDSA";
            default ->
                throw new IllegalArgumentException(
                        "browsers take RSA and EC keys, and this one is " + key.getAlgorithm());
        };
        try {
            Signature signature = Signature.getInstance(algorithm);
            signature.initSign(key);
            byte[] signed = signature.sign();
            signature.initVerify(certified);
            return signature.verify(signed);
        } catch (GeneralSecurityException e) {
            return false;
        }
    }

    private static Set<String> namesOf(X509Certificate certificate) {
        try {
            Collection<List<?>> names = certificate.getSubjectAlternativeNames();
            if (names == null) {
                throw new IllegalArgumentException("the certificate has no subjectAltName, which browsers insist on");
            }
            return names.stream()
                    .filter(name -> name.get(0).equals(DNS_NAME))
                    .map(name -> name.get(1).toString().toLowerCase(Locale.ROOT))
                    .collect(Collectors.toCollection(TreeSet::new));
        } catch (CertificateParsingException e) {
            throw new IllegalArgumentException("the certificate's subjectAltName is malformed", e);
        }
    }
}
