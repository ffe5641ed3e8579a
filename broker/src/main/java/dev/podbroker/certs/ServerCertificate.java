package dev.podbroker.certs;

import static java.util.Objects.requireNonNullElse;

import io.netty.handler.ssl.DelegatingSslContext;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.security.PrivateKey;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;

/**
 * A certificate that has been checked, and is ready to serve.
 *
 * @param names its host names in lower case, wildcards as they are written
 * @param context gives each connection the profile of that moment
 */
record ServerCertificate(CertificateSource.Pem pem, Set<String> names, Instant expires, SslContext context) {
    private static final int DNS_NAME = 2;
    /** The issuer's clock may be ahead of ours. */
    private static final Duration CLOCK_SKEW = Duration.ofMinutes(5);

    /** Throws an IllegalArgumentException that says why the certificate cannot serve, and quotes nothing of the key. */
    static ServerCertificate of(CertificateSource.Pem pem, Supplier<TlsProfile> profile, Instant now) {
        List<X509Certificate> chain = Pems.certificates(pem.chain());
        X509Certificate own = chain.get(0);
        Instant begins = own.getNotBefore().toInstant();
        Instant expires = own.getNotAfter().toInstant();
        if (now.isAfter(expires)) {
            throw new IllegalArgumentException("the certificate expired at " + expires);
        }
        if (now.plus(CLOCK_SKEW).isBefore(begins)) {
            throw new IllegalArgumentException("the certificate is not valid before " + begins);
        }
        PrivateKey key = Pems.keyOf(own, pem.key());
        return new ServerCertificate(pem, namesOf(own), expires, contextFor(key, chain, profile));
    }

    static Set<String> namesOf(X509Certificate certificate) {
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

    private static SslContext contextFor(PrivateKey key, List<X509Certificate> chain, Supplier<TlsProfile> profile) {
        try {
            return new DelegatingSslContext(
                    SslContextBuilder.forServer(key, chain).build()) {
                @Override
                protected void initEngine(SSLEngine engine) {
                    profile.get().applyTo(engine);
                }
            };
        } catch (SSLException e) {
            Throwable cause = requireNonNullElse(e.getCause(), e);
            throw new IllegalArgumentException("the chain cannot be served: " + cause.getMessage(), e);
        }
    }
}
