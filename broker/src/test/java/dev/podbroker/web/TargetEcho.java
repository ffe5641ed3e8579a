package dev.podbroker.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.URISyntaxException;
import java.nio.file.Path;

/** An app whose every page shows the path and query that it was asked for. */
final class TargetEcho {
    private TargetEcho() {}

    static String spec() throws URISyntaxException {
        Path classes = Path.of(TargetEcho.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        return "container: {command: ['%s', -cp, '%s', %s]}\n".formatted(java, classes, TargetEcho.class.getName());
    }

    public static void main(String[] arguments) throws IOException {
        int port = Integer.parseInt(System.getenv("BROKER_PORT"));
        HttpServer server = HttpServer.create(new InetSocketAddress(System.getenv("BROKER_HOST"), port), 0);
        server.createContext("/", exchange -> {
            String target = exchange.getRequestURI().toString().replace("&", "&amp;");
            byte[] page = ("<!DOCTYPE html><p id=target>" + target).getBytes(UTF_8);
            exchange.getResponseHeaders().set("Content-Type", "text/html");
            exchange.sendResponseHeaders(200, page.length);
            try (OutputStream body = exchange.getResponseBody()) {
                body.write(page);
            }
        });
        server.start();
    }
}
