package dev.podbroker.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.testing.Client;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.net.URI;

/** One endless reply from a session's pod, on one connection. */
final class Ticks implements AutoCloseable {
    /** For a {@link ClusterFixture#web} app. Each tick bears what /tmp/word holds. */
    static final String SCRIPT = """
            mkdir -p cgi-bin; echo start > word
            printf '#!/bin/sh\\nprintf "Content-Type: text/plain\\\\n\\\\n"\\nwhile cat /tmp/word; do sleep 0.2; done' > cgi-bin/ticks
            printf '#!/bin/sh\\necho $QUERY_STRING > /tmp/word\\nprintf "Content-Type: text/plain\\\\n\\\\nsaid"' > cgi-bin/say
            chmod +x cgi-bin/*""";

    private final Socket socket;
    private final Client owner;
    private final String url;
    private final BufferedReader lines;

    Ticks(Socket socket, Client owner, String url) throws IOException {
        this.socket = socket;
        this.owner = owner;
        this.url = url;
        StringBuilder request = new StringBuilder("GET /cgi-bin/ticks HTTP/1.1\r\n");
        request.append("Host: " + URI.create(url).getAuthority() + "\r\n");
        owner.headers().forEach((name, value) -> request.append(name + ": " + value + "\r\n"));
        socket.setSoTimeout(120_000);
        socket.getOutputStream().write((request + "\r\n").getBytes(UTF_8));
        lines = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
        assertThat(lines.readLine()).startsWith("HTTP/1.1 200");
    }

    /** Fails unless something that the pod says only now arrives, which nothing in a buffer could pass for. */
    void assertAlive() throws IOException {
        String word = ClusterFixture.unique("word");
        assertThat(owner.visit(url + "cgi-bin/say?" + word).toString()).isEqualTo("200 said");
        String line;
        do {
            line = lines.readLine();
            assertThat(line).as("the stream").isNotNull();
        } while (!line.equals(word));
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
