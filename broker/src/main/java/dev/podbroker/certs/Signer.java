package dev.podbroker.certs;

import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.NoSuchAlgorithmException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import java.util.Set;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.asn1.ASN1OctetString;
import org.bouncycastle.asn1.x509.AuthorityKeyIdentifier;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.asn1.x509.SubjectKeyIdentifier;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** Makes X.509 certificates under one name and key. */
final class Signer {
    /** A client's clock may be behind ours. */
    private static final Duration BACKDATING = Duration.ofMinutes(5);

    private static final int SERIAL_BITS = 127;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final X500Principal name;
    private final PrivateKey key;
    private final byte[] keyId;

    @FunctionalInterface
    private interface Purpose {
        void addTo(X509v3CertificateBuilder builder) throws IOException;
    }

    /** For an authority that has no certificate yet. */
    Signer(X500Principal name, KeyPair keys) {
        this.name = name;
        this.key = keys.getPrivate();
        this.keyId = idOf(keys.getPublic());
    }

    Signer(X509Certificate authority, PrivateKey key) {
        byte[] stated = authority.getExtensionValue(Extension.subjectKeyIdentifier.getId());
        this.name = authority.getSubjectX500Principal();
        this.key = key;
        this.keyId = stated == null
                ? idOf(authority.getPublicKey())
                : SubjectKeyIdentifier.getInstance(
                                ASN1OctetString.getInstance(stated).getOctets())
                        .getKeyIdentifier();
    }

    static KeyPair newKeys() {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(new ECGenParameterSpec("secp256r1"));
            return generator.generateKeyPair();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has P-256", e);
        }
    }

    /** When a share of a certificate's life has passed. A life longer than is wanted now counts as that. */
    static Instant partWay(X509Certificate certificate, Duration wanted, int parts, int of) {
        Instant issued = certificate.getNotBefore().toInstant().plus(BACKDATING);
        Duration life = Duration.between(issued, certificate.getNotAfter().toInstant());
        return issued.plus(
                Collections.min(List.of(life, wanted)).multipliedBy(parts).dividedBy(of));
    }

    X509Certificate authority(X500Principal subject, PublicKey subjectKey, Instant now, Instant until) {
        return sign(
                subject,
                subjectKey,
                now,
                until,
                builder -> builder.addExtension(Extension.basicConstraints, true, new BasicConstraints(true))
                        .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign | KeyUsage.cRLSign)));
    }

    X509Certificate server(Set<String> hosts, PublicKey subjectKey, Instant now, Instant until) {
        GeneralName[] names = hosts.stream()
                .sorted()
                .map(host -> new GeneralName(GeneralName.dNSName, host))
                .toArray(GeneralName[]::new);
        // A common name holds 64 characters, which a Service's host name may exceed. Clients read the other names.
        return sign(
                new X500Principal("CN=pod-broker-service"),
                subjectKey,
                now,
                until,
                builder -> builder.addExtension(Extension.basicConstraints, true, new BasicConstraints(false))
                        .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature))
                        .addExtension(
                                Extension.extendedKeyUsage, false, new ExtendedKeyUsage(KeyPurposeId.id_kp_serverAuth))
                        .addExtension(Extension.subjectAlternativeName, false, new GeneralNames(names)));
    }

    private X509Certificate sign(
            X500Principal subject, PublicKey subjectKey, Instant now, Instant until, Purpose purpose) {
        X509v3CertificateBuilder builder = new JcaX509v3CertificateBuilder(
                name,
                new BigInteger(SERIAL_BITS, RANDOM).add(BigInteger.ONE),
                Date.from(now.minus(BACKDATING)),
                Date.from(until),
                subject,
                subjectKey);
        try {
            builder.addExtension(Extension.subjectKeyIdentifier, false, new SubjectKeyIdentifier(idOf(subjectKey)))
                    .addExtension(Extension.authorityKeyIdentifier, false, new AuthorityKeyIdentifier(keyId));
            purpose.addTo(builder);
            return new JcaX509CertificateConverter()
                    .getCertificate(
                            builder.build(new JcaContentSignerBuilder(Pems.signatureAlgorithm(key)).build(key)));
        } catch (IOException | GeneralSecurityException | OperatorCreationException e) {
            throw new IllegalStateException("a certificate for " + subject + " cannot be made", e);
        }
    }

    private static byte[] idOf(PublicKey key) {
        try {
            return new JcaX509ExtensionUtils().createSubjectKeyIdentifier(key).getKeyIdentifier();
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-1", e);
        }
    }
}
