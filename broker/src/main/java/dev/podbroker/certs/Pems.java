package dev.podbroker.certs;

import static java.util.Objects.requireNonNull;

import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.CertificateEncodingException;
import java.security.cert.X509Certificate;
import java.util.Base64;
import java.util.List;
import org.springframework.boot.ssl.pem.PemContent;

/** Certificates and keys as text. Bad text is an IllegalArgumentException that quotes nothing of it. */
public final class Pems {
    private static final Base64.Encoder LINES = Base64.getMimeEncoder(64, new byte[] {'\n'});

    private Pems() {}

    /** At least one. */
    public static List<X509Certificate> certificates(String text) {
        try {
            return requireNonNull(PemContent.of(text)).getCertificates();
        } catch (RuntimeException e) {
            throw new IllegalArgumentException("it holds no well-formed certificate in PEM", e);
        }
    }

    /** The key, once it has proved to be the certificate's. */
    public static PrivateKey keyOf(X509Certificate certificate, String text) {
        PrivateKey key;
        try {
            key = requireNonNull(requireNonNull(PemContent.of(text)).getPrivateKey());
        } catch (RuntimeException e) {
            throw new IllegalArgumentException("the key is not an unencrypted private key in PEM", e);
        }
        if (!belongTogether(key, certificate.getPublicKey())) {
            throw new IllegalArgumentException("the key is not that of the first certificate");
        }
        return key;
    }

    static String signatureAlgorithm(PrivateKey key) {
        return switch (key.getAlgorithm()) {
            case "RSA" -> "SHA256withRSA";
            case "EC" -> "SHA256withECDSA";
            default ->
                throw new IllegalArgumentException(
                        "browsers take RSA and EC keys, and this one is " + key.getAlgorithm());
        };
    }

    static String text(List<X509Certificate> certificates) {
        StringBuilder text = new StringBuilder();
        for (X509Certificate certificate : certificates) {
            try {
                text.append(block("CERTIFICATE", certificate.getEncoded()));
            } catch (CertificateEncodingException e) {
                throw new IllegalStateException("a certificate that was read can be written", e);
            }
        }
        return text.toString();
    }

    static String text(PrivateKey key) {
        return block("PRIVATE KEY", key.getEncoded());
    }

    private static String block(String label, byte[] content) {
        return "-----BEGIN " + label + "-----\n" + LINES.encodeToString(content) + "\n-----END " + label + "-----\n";
    }

    private static boolean belongTogether(PrivateKey key, PublicKey certified) {
        try {
            Signature signature = Signature.getInstance(signatureAlgorithm(key));
            signature.initSign(key);
            byte[] signed = signature.sign();
            signature.initVerify(certified);
            return signature.verify(signed);
        } catch (GeneralSecurityException e) {
            return false;
        }
    }
}
