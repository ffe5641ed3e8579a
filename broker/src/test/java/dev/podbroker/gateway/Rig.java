package dev.podbroker.gateway;

import dev.podbroker.audit.Audit;
import dev.podbroker.catalog.Catalog;
import dev.podbroker.catalog.Domains;
import dev.podbroker.identity.Gate;
import dev.podbroker.identity.Passes;
import dev.podbroker.identity.SignIn;
import dev.podbroker.identity.User;
import dev.podbroker.identity.UserRecords;
import dev.podbroker.quota.Quotas;
import dev.podbroker.session.Backend;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.session.SessionKey;
import dev.podbroker.session.SessionViews;
import dev.podbroker.session.Shares;
import dev.podbroker.session.Wishes;
import dev.podbroker.settings.Addresses;
import dev.podbroker.testing.LocalBroker;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.springframework.http.server.reactive.HttpHandler;
import org.springframework.http.server.reactive.ReactorHttpHandlerAdapter;
import org.springframework.util.FileSystemUtils;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;

/** A broker for one test class, whose apps are played by the tests. A leaked buffer fails the class. */
final class Rig implements BeforeAllCallback, AfterEachCallback, AfterAllCallback {
    /** The process only holds the session's place, and more lines of its {@code container} may follow. */
    static final String APP = """
            container:
              command: [sh, -c, 'echo $BROKER_SECRET > secret; exec sleep 3600']
            """;

    /** A second gateway beside the broker's own, with other limits or another clock. */
    record Replica(int port, Gateway gateway) {}

    private final String[] properties;
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    private Path folder;
    private LocalBroker broker;
    private Leaks leaks;
    private int users;

    Rig(String... properties) {
        this.properties = properties.clone();
    }

    static Rig byPath() {
        return new Rig("--broker.auth=header", "--broker.routing=path", "--broker.header.cookies=corp_sso");
    }

    @Override
    public void beforeAll(ExtensionContext context) throws IOException {
        folder = Files.createTempDirectory("gateway");
        leaks = new Leaks();
        broker = new LocalBroker(folder, properties);
        broker.putApp("app", APP);
    }

    @Override
    public void afterEach(ExtensionContext context) throws Exception {
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
    }

    @Override
    public void afterAll(ExtensionContext context) throws IOException {
        broker.close();
        FileSystemUtils.deleteRecursively(folder);
        leaks.assertNone();
    }

    LocalBroker broker() {
        return broker;
    }

    <T> T bean(Class<T> type) {
        return broker.bean(type);
    }

    String launcher() {
        return bean(Addresses.class).launcherOrigin();
    }

    String newUser() {
        return "user" + ++users + "@example.com";
    }

    /** A running session of a new user. */
    Scripted run() throws IOException {
        return run("app", newUser());
    }

    Scripted run(String app, String user) throws IOException {
        return closeLater(new Scripted(this, new SessionKey(app, User.of(user), null)));
    }

    Wire connect() throws IOException {
        return connect(broker.port());
    }

    Wire connect(int port) throws IOException {
        return closeLater(new Wire(new Socket(InetAddress.getLoopbackAddress(), port)));
    }

    /** Sends a request on a new connection. */
    Wire send(String request) throws IOException {
        Wire client = connect();
        client.send(request);
        return client;
    }

    /** The broker's own answer to a GET. */
    Message get(String url, String... headers) throws IOException {
        return send(request("GET", url, headers)).read();
    }

    static String request(String method, String url, String... headers) {
        int host = url.indexOf("//") + 2;
        int path = url.indexOf('/', host);
        return Wire.head(
                method + " " + url.substring(path) + " HTTP/1.1\r\nHost: " + url.substring(host, path), headers);
    }

    Replica replica(Patience patience, Clock clock) {
        Backend backend = bean(Backend.class);
        Addresses addresses = bean(Addresses.class);
        SessionIndex index = bean(SessionIndex.class);
        Gateway gateway = Gateway.of(
                new Gateway.Parts(
                        backend,
                        addresses,
                        new Gate(bean(SignIn.class), bean(UserRecords.class), List.of(), clock),
                        new HandOff(
                                addresses,
                                bean(Domains.class),
                                new Entrances(index, bean(Shares.class)),
                                new Passes(backend.keys(), clock),
                                Duration.ofHours(12)),
                        bean(UserRecords.class),
                        bean(Catalog.class),
                        bean(Domains.class),
                        bean(Shares.class),
                        bean(Audit.class),
                        index,
                        bean(SessionViews.class),
                        bean(Wishes.class),
                        bean(Quotas.class),
                        clock),
                List.of(),
                patience);
        DisposableServer server = gateway.installIn(HttpServer.create(), bean(Reception.class))
                .bindAddress(() -> new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .handle(new ReactorHttpHandlerAdapter(bean(HttpHandler.class)))
                .bindNow();
        opened.addLast(gateway);
        opened.addLast(server::disposeNow);
        return new Replica(server.port(), gateway);
    }

    <T extends AutoCloseable> T closeLater(T resource) {
        opened.push(resource);
        return resource;
    }
}
