package dev.podbroker.selkies.images;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.ssl.SslContext;
import java.io.ByteArrayOutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import reactor.core.Exceptions;
import reactor.core.publisher.Mono;
import reactor.netty.ByteBufFlux;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.client.HttpClientResponse;

/** Asks over HTTP/1.1, on a new connection each time. */
final class HttpTransport implements Transport {
    /** A registry that does not page sends all its tags at once, and Google's add their manifests. */
    private static final int LARGEST_BODY = 8 << 20;

    private final Duration patience;
    private final @Nullable SslContext tls;

    /** Without a context for TLS, it trusts the JVM's authorities. */
    HttpTransport(Duration patience, @Nullable SslContext tls) {
        this.patience = patience;
        this.tls = tls;
    }

    @Override
    public InetAddress resolve(String host) {
        try {
            return InetAddress.getByName(host);
        } catch (UnknownHostException e) {
            throw new RegistryException("the name " + host + " cannot be resolved");
        }
    }

    @Override
    public Reply get(URI url, InetAddress address, @Nullable String authorization) {
        try {
            return requireNonNull(client(url, address)
                    .headers(headers -> {
                        headers.set(HttpHeaderNames.HOST, url.getRawAuthority())
                                .set(HttpHeaderNames.ACCEPT, "application/json")
                                .set(HttpHeaderNames.USER_AGENT, "pod-broker");
                        if (authorization != null) {
                            headers.set(HttpHeaderNames.AUTHORIZATION, authorization);
                        }
                    })
                    .get()
                    .uri(target(url))
                    .response((response, body) -> read(url, response, body))
                    .single()
                    .timeout(patience)
                    .block());
        } catch (RuntimeException e) {
            throw explained(url, Exceptions.unwrap(e));
        }
    }

    /** The address carries the host's name, which the certificate is checked against. */
    private HttpClient client(URI url, InetAddress address) {
        boolean secure = url.getScheme().equals("https");
        InetSocketAddress peer;
        try {
            peer = new InetSocketAddress(
                    InetAddress.getByAddress(url.getHost(), address.getAddress()),
                    url.getPort() >= 0 ? url.getPort() : secure ? 443 : 80);
        } catch (UnknownHostException e) {
            throw new IllegalArgumentException("an address has 4 or 16 bytes", e);
        }
        HttpClient client = HttpClient.newConnection().remoteAddress(() -> peer).disableRetry(true);
        SslContext given = tls;
        return !secure ? client : given == null ? client.secure() : client.secure(spec -> spec.sslContext(given));
    }

    private static String target(URI url) {
        return (url.getRawPath().isEmpty() ? "/" : url.getRawPath())
                + (url.getRawQuery() == null ? "" : "?" + url.getRawQuery());
    }

    private static Mono<Reply> read(URI url, HttpClientResponse response, ByteBufFlux body) {
        return body.asByteArray()
                .collect(ByteArrayOutputStream::new, (bytes, more) -> {
                    if (bytes.size() + more.length > LARGEST_BODY) {
                        throw new RegistryException(url.getHost() + " sent more than " + (LARGEST_BODY >> 20) + " MiB");
                    }
                    bytes.writeBytes(more);
                })
                .map(bytes -> new Reply(response.status().code(), response.responseHeaders(), bytes.toString(UTF_8)));
    }

    private RegistryException explained(URI url, Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof RegistryException known) {
                return known;
            } else if (cause instanceof TimeoutException) {
                return new RegistryException(url.getHost() + " did not answer in " + patience.toSeconds() + " s");
            } else if (cause instanceof SSLException) {
                return new RegistryException(url.getHost() + " has no certificate that is trusted, or speaks no TLS");
            } else if (cause instanceof InterruptedException) {
                Thread.currentThread().interrupt();
            }
        }
        return new RegistryException(url.getRawAuthority() + " cannot be reached, or broke off its answer");
    }
}
