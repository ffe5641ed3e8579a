package dev.podbroker.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.UnknownHostException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.channels.UnresolvedAddressException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;

/** The network as this machine sees it, which stands in for a user's. It sends no credential. */
public final class Outside {
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final int LARGEST_BODY = 1024 * 1024;

    /** Finds the addresses of a name. */
    public interface Resolver {
        Resolver SYSTEM = name -> List.of(InetAddress.getAllByName(name));

        List<InetAddress> resolve(String name) throws UnknownHostException;
    }

    record Reply(int status, String body) {}

    private final Resolver resolver;
    private final SSLContext tls;

    /** Trusts these authorities or, with none, those that Java does. */
    public Outside(Resolver resolver, List<X509Certificate> authorities) {
        this.resolver = resolver;
        try {
            this.tls = SSLContext.getInstance("TLS");
            tls.init(null, authorities.isEmpty() ? null : new TrustManager[] {trusting(authorities)}, null);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has TLS", e);
        }
    }

    static X509TrustManager trusting(List<X509Certificate> authorities) throws GeneralSecurityException {
        KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
        try {
            store.load(null, null);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        for (X509Certificate authority : authorities) {
            store.setCertificateEntry("authority-" + store.size(), authority);
        }
        TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
        factory.init(store);
        return (X509TrustManager) factory.getTrustManagers()[0];
    }

    /** Browsers take such a name for this machine, without asking anyone. */
    static boolean isLocal(String host) {
        return host.equals("localhost")
                || host.endsWith(".localhost")
                || host.equals("127.0.0.1")
                || host.equals("[::1]");
    }

    public SSLContext tls() {
        return tls;
    }

    /** Why a connection failed, in a few words. */
    public static String describe(Throwable failure) {
        String deepest = null;
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof UnresolvedAddressException || cause instanceof UnknownHostException) {
                return "its name has no address";
            }
            deepest = cause.getMessage() == null ? deepest : cause.getMessage();
        }
        return deepest != null ? deepest : failure instanceof ConnectException ? "no connection" : failure.toString();
    }

    /** Empty if the name has none. */
    List<InetAddress> addressesOf(String host) {
        try {
            return isLocal(host) ? List.of(InetAddress.getLoopbackAddress()) : resolver.resolve(host);
        } catch (UnknownHostException e) {
            return List.of();
        }
    }

    /** The certificate that a browser is shown for this name, at the first address that answers. */
    X509Certificate handshake(String host, int port) throws IOException {
        IOException failure = new UnknownHostException(host);
        for (InetAddress address : addressesOf(host)) {
            try (Socket plain = new Socket()) {
                try {
                    plain.connect(new InetSocketAddress(address, port), (int) PATIENCE.toMillis());
                } catch (IOException e) {
                    failure = e;
                    continue;
                }
                plain.setSoTimeout((int) PATIENCE.toMillis());
                return handshake(plain, host, port);
            }
        }
        throw failure;
    }

    /** Follows no redirect. */
    Reply get(URI address) throws IOException {
        try {
            HttpResponse<InputStream> response = HttpClient.newBuilder()
                    .version(HttpClient.Version.HTTP_1_1)
                    .sslContext(tls)
                    .connectTimeout(PATIENCE)
                    .build()
                    .send(
                            HttpRequest.newBuilder(address)
                                    .header("Accept", "application/json")
                                    .timeout(PATIENCE)
                                    .build(),
                            HttpResponse.BodyHandlers.ofInputStream());
            try (InputStream body = response.body()) {
                FutureTask<byte[]> read = new FutureTask<>(() -> body.readNBytes(LARGEST_BODY));
                Thread reader = new Thread(read, "doctor-reader");
                reader.setDaemon(true);
                reader.start();
                return new Reply(
                        response.statusCode(), new String(read.get(PATIENCE.toSeconds(), TimeUnit.SECONDS), UTF_8));
            }
        } catch (TimeoutException e) {
            throw new IOException("its answer did not end within " + PATIENCE.toSeconds() + " s", e);
        } catch (ExecutionException e) {
            throw new IOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }

    private X509Certificate handshake(Socket plain, String host, int port) throws IOException {
        try (SSLSocket socket = (SSLSocket) tls.getSocketFactory().createSocket(plain, host, port, true)) {
            SSLParameters parameters = socket.getSSLParameters();
            parameters.setEndpointIdentificationAlgorithm("HTTPS");
            socket.setSSLParameters(parameters);
            socket.startHandshake();
            Certificate[] chain = socket.getSession().getPeerCertificates();
            return (X509Certificate) chain[0];
        }
    }
}
