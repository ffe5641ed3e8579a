package relay;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.Base64;
import javax.net.SocketFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;

/** Opens WebSockets to a port on loopback. */
final class Dialer {
    private static final String KEY = Base64.getEncoder().encodeToString(Wire.payload(16));
    private static final int PATIENCE_MILLIS = 20_000;

    private final SocketFactory sockets;

    /** A signed-in browser, and the address that a load balancer reports for it. */
    record Visitor(String host, String cookie, String address) {}

    /** Takes {@code plain} or {@code tls}, and the one certificate to trust. */
    Dialer(String transport, Path certificate) throws IOException, GeneralSecurityException {
        sockets = transport.equals("tls") ? trusting(certificate) : SocketFactory.getDefault();
    }

    Wire open(int port, Visitor visitor, String path, int bufferSize) throws IOException {
        Socket socket = sockets.createSocket(InetAddress.getLoopbackAddress(), port);
        socket.setSoTimeout(PATIENCE_MILLIS);
        if (socket instanceof SSLSocket tls) {
            // Browsers' first choice, and the same for every proxy.
            tls.setEnabledCipherSuites(new String[] {"TLS_AES_128_GCM_SHA256"});
        }
        Wire wire = new Wire(socket, true, bufferSize);
        wire.writeHead(
                "GET " + path + " HTTP/1.1",
                "Host: " + visitor.host(),
                "Origin: https://" + visitor.host(),
                "Cookie: " + visitor.cookie(),
                "X-Forwarded-Proto: https",
                "X-Forwarded-For: " + visitor.address(),
                "Connection: Upgrade",
                "Upgrade: websocket",
                "Sec-WebSocket-Version: 13",
                "Sec-WebSocket-Key: " + KEY);
        String head = wire.readHead();
        if (!head.startsWith("HTTP/1.1 101 ") || !head.contains(Wire.acceptFor(KEY))) {
            wire.close();
            throw new IOException("the upgrade was answered with\n" + head);
        }
        return wire;
    }

    private static SocketFactory trusting(Path certificate) throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
        store.load(null, null);
        try (InputStream pem = Files.newInputStream(certificate)) {
            store.setCertificateEntry(
                    "proxy", CertificateFactory.getInstance("X.509").generateCertificate(pem));
        }
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLSv1.3");
        context.init(null, trust.getTrustManagers(), null);
        return context.getSocketFactory();
    }
}
