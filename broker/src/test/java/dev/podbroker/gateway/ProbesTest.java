package dev.podbroker.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.settings.Addresses;
import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import java.net.InetAddress;
import java.net.URI;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ProbesTest {
    private final AtomicBoolean ready = new AtomicBoolean();
    private final Probes probes = new Probes(
            new Addresses(URI.create("http://localhost"), null),
            ready::get,
            (request, peer, client) -> new Decision.Answer(HttpResponseStatus.ACCEPTED, "routed"));

    @Test
    void nothingIsRoutedBeforeTheCachesAreFilled() {
        assertThat(Stream.of("/healthz", "/readyz", "/app/").map(this::status)).containsExactly(200, 503, 503);

        ready.set(true);
        assertThat(Stream.of("/healthz", "/readyz", "/app/", "/healthzone").map(this::status))
                .containsExactly(200, 200, 202, 202);
    }

    private int status(String path) {
        HttpRequest request = new DefaultHttpRequest(HttpVersion.HTTP_1_1, HttpMethod.GET, path);
        return ((Decision.Answer)
                        probes.decide(request, InetAddress.getLoopbackAddress(), InetAddress.getLoopbackAddress()))
                .status()
                .code();
    }
}
