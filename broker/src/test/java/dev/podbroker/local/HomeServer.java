package dev.podbroker.local;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;

/** An app that serves the files of its home. */
final class HomeServer {
    private HomeServer() {}

    public static void main(String[] args) throws IOException {
        Path home = Path.of(System.getenv("HOME"));
        HttpServer server = HttpServer.create(
                new InetSocketAddress(System.getenv("BROKER_HOST"), Integer.parseInt(System.getenv("BROKER_PORT"))), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                Path file = home.resolve(exchange.getRequestURI().getPath().substring(1))
                        .normalize();
                if (file.startsWith(home) && Files.isRegularFile(file)) {
                    exchange.sendResponseHeaders(200, 0);
                    Files.copy(file, exchange.getResponseBody());
                } else {
                    exchange.sendResponseHeaders(404, -1);
                }
            }
        });
        server.start();
    }
}
