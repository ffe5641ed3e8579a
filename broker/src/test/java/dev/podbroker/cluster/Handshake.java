package dev.podbroker.cluster;

import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;

/** Looks at what a pod's port serves. Whether it is to be trusted is for the API server's calls to show. */
final class Handshake {
    private Handshake() {}

    /** The server's certificate in Base64, or nothing if it refuses. */
    static Optional<String> with(String address, int port, String protocol) {
        try (SSLSocket socket = open(address, port, protocol)) {
            return Optional.of(Base64.getEncoder()
                    .encodeToString(socket.getSession().getPeerCertificates()[0].getEncoded()));
        } catch (IOException | GeneralSecurityException refused) {
            return Optional.empty();
        }
    }

    static SSLSocket open(String address, int port, String protocol) throws IOException {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, InsecureTrustManagerFactory.INSTANCE.getTrustManagers(), null);
            SSLSocket socket = (SSLSocket) context.getSocketFactory().createSocket(address, port);
            socket.setEnabledProtocols(new String[] {protocol});
            socket.setSoTimeout(60_000);
            socket.startHandshake();
            return socket;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
