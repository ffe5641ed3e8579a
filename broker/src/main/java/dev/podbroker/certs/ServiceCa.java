package dev.podbroker.certs;

import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.security.auth.x500.X500Principal;

/**
 * One generation of the service CA, with what lets it stand beside those before it.
 *
 * <p>After a rotation, servers and clients hear of it in any order. The bundle keeps the earlier authorities, so a
 * refreshed client accepts an old leaf. Each authority is cross-signed by the one before, and leaves carry those
 * certificates, so a stale client accepts a new leaf. Every generation has a name of its own, which leaves a client only
 * one path to try.
 */
public final class ServiceCa {
    /** How many rotations a client or server may miss. */
    static final int MOST_EARLIER = 3;

    private static final String CERTIFICATE = "tls.crt";
    private static final String KEY = "tls.key";
    private static final String EARLIER = "earlier.crt";
    private static final String CROSS_SIGNED = "cross-signed.crt";

    private final X509Certificate certificate;
    private final PrivateKey key;
    /** Both are newest first. */
    private final List<X509Certificate> earlier;

    private final List<X509Certificate> crossSigned;

    private ServiceCa(
            X509Certificate certificate,
            PrivateKey key,
            List<X509Certificate> earlier,
            List<X509Certificate> crossSigned) {
        this.certificate = certificate;
        this.key = key;
        this.earlier = earlier;
        this.crossSigned = crossSigned;
    }

    public static ServiceCa create(Instant now, Duration validity) {
        KeyPair keys = Signer.newKeys();
        X500Principal name = new X500Principal("CN=pod-broker-ca " + UUID.randomUUID());
        X509Certificate root = new Signer(name, keys).authority(name, keys.getPublic(), now, now.plus(validity));
        return new ServiceCa(root, keys.getPrivate(), List.of(), List.of());
    }

    /** The inverse of {@link #entries}. Throws an IllegalArgumentException that says what is wrong with them. */
    public static ServiceCa read(Map<String, String> entries) {
        CertificateSource.Pem pem = CertificateSource.Pem.of(entries);
        X509Certificate certificate = Pems.certificates(pem.chain()).get(0);
        if (certificate.getBasicConstraints() < 0) {
            throw new IllegalArgumentException("its certificate is not an authority's");
        }
        return new ServiceCa(
                certificate,
                Pems.keyOf(certificate, pem.key()),
                listOf(entries, EARLIER),
                listOf(entries, CROSS_SIGNED));
    }

    /** What its Secret holds. */
    public Map<String, String> entries() {
        return Map.of(
                CERTIFICATE, Pems.text(List.of(certificate)),
                KEY, Pems.text(key),
                EARLIER, Pems.text(earlier),
                CROSS_SIGNED, Pems.text(crossSigned));
    }

    /** What clients should trust, in PEM. */
    public String bundle() {
        return Pems.text(prepend(certificate, earlier).toList());
    }

    public Instant expires() {
        return certificate.getNotAfter().toInstant();
    }

    /** Halfway, so that a client has the other half in which to fetch the new bundle. */
    public Instant rotatesAt(Duration validity) {
        return Signer.partWay(certificate, validity, 1, 2);
    }

    /** The next generation, which does not hold this one's key. */
    public ServiceCa rotate(Instant now, Duration validity) {
        ServiceCa next = create(now, validity);
        X509Certificate vouched = new Signer(certificate, key)
                .authority(next.certificate.getSubjectX500Principal(), next.certificate.getPublicKey(), now, expires());
        Predicate<X509Certificate> valid =
                each -> each.getNotAfter().toInstant().isAfter(now);
        return new ServiceCa(
                next.certificate,
                next.key,
                prepend(certificate, earlier).filter(valid).limit(MOST_EARLIER).toList(),
                prepend(vouched, crossSigned)
                        .takeWhile(valid)
                        .limit(MOST_EARLIER)
                        .toList());
    }

    /** The entries of a Secret with a new key and its certificate, which never outlasts the authority. */
    public Map<String, String> issue(Set<String> hosts, Instant now, Duration validity) {
        KeyPair keys = Signer.newKeys();
        Instant until = Collections.min(List.of(now.plus(validity), expires()));
        X509Certificate leaf = new Signer(certificate, key).server(hosts, keys.getPublic(), now, until);
        return Map.of(CERTIFICATE, Pems.text(prepend(leaf, crossSigned).toList()), KEY, Pems.text(keys.getPrivate()));
    }

    /** When a leaf is due to be issued again. Empty if it is unreadable, for other hosts, or another authority's. */
    public Optional<Instant> renewalOf(Map<String, String> entries, Set<String> hosts, Duration validity) {
        try {
            CertificateSource.Pem pem = CertificateSource.Pem.of(entries);
            List<X509Certificate> chain = Pems.certificates(pem.chain());
            X509Certificate leaf = chain.get(0);
            var unused = Pems.keyOf(leaf, pem.key());
            leaf.verify(certificate.getPublicKey());
            if (!ServerCertificate.namesOf(leaf).equals(hosts)
                    || !chain.subList(1, chain.size()).equals(crossSigned)) {
                return Optional.empty();
            }
            // No later leaf would last longer, and the rotation brings a new one anyway.
            boolean last = !leaf.getNotAfter().toInstant().isBefore(expires());
            return Optional.of(last ? Instant.MAX : Signer.partWay(leaf, validity, 2, 3));
        } catch (IllegalArgumentException | GeneralSecurityException e) {
            return Optional.empty();
        }
    }

    private static List<X509Certificate> listOf(Map<String, String> entries, String name) {
        String text = entries.getOrDefault(name, "");
        return text.isBlank() ? List.of() : Pems.certificates(text);
    }

    private static Stream<X509Certificate> prepend(X509Certificate first, List<X509Certificate> rest) {
        return Stream.concat(Stream.of(first), rest.stream());
    }
}
