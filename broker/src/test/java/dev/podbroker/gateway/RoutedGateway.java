package dev.podbroker.gateway;

import dev.podbroker.audit.Audit;
import dev.podbroker.catalog.Catalog;
import dev.podbroker.catalog.Domains;
import dev.podbroker.identity.Gate;
import dev.podbroker.identity.UserRecords;
import dev.podbroker.quota.Quotas;
import dev.podbroker.session.Backend;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Instances;
import dev.podbroker.session.Route;
import dev.podbroker.session.RouteHosts;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.session.SessionViews;
import dev.podbroker.session.Shares;
import dev.podbroker.session.Stamp;
import dev.podbroker.session.Wishes;
import dev.podbroker.settings.Addresses;
import dev.podbroker.store.Json;
import dev.podbroker.store.Subscription;
import dev.podbroker.store.Watchers;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.time.Clock;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.springframework.http.server.reactive.HttpHandler;
import org.springframework.http.server.reactive.ReactorHttpHandlerAdapter;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;
import tools.jackson.databind.node.ObjectNode;

/** A gateway beside a rig's own, to which its instances have the routes that a test gives them. */
final class RoutedGateway implements Instances {
    private final Rig rig;
    private final Instances real;
    private final Map<String, List<Route>> routes = new ConcurrentHashMap<>();
    private final Watchers<String> watchers = new Watchers<>();
    private final int port;

    RoutedGateway(Rig rig, Addresses addresses) {
        Backend own = rig.bean(Backend.class);
        this.rig = rig;
        this.real = own.instances();
        rig.closeLater(real.watch(watchers::announce));
        Backend backend = (Backend) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Backend.class},
                (proxy, method, arguments) ->
                        method.getName().equals("instances") ? this : method.invoke(own, arguments));
        Catalog catalog = rig.bean(Catalog.class);
        SessionIndex index = rig.bean(SessionIndex.class);
        Gateway gateway = rig.closeLater(Gateway.of(
                new Gateway.Parts(
                        backend,
                        addresses,
                        rig.bean(Gate.class),
                        rig.bean(HandOff.class),
                        rig.bean(UserRecords.class),
                        catalog,
                        new Domains(catalog, addresses, new RouteHosts(this)::appOf),
                        rig.bean(Shares.class),
                        rig.bean(Audit.class),
                        index,
                        new SessionViews(catalog, index, this, addresses),
                        rig.bean(Wishes.class),
                        rig.bean(Quotas.class),
                        Clock.systemUTC()),
                List.of(),
                Patience.USUAL));
        DisposableServer server = gateway.installIn(HttpServer.create(), rig.bean(Reception.class))
                .bindAddress(() -> new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .handle(new ReactorHttpHandlerAdapter(rig.bean(HttpHandler.class)))
                .bindNow();
        rig.<AutoCloseable>closeLater(server::disposeNow);
        this.port = server.port();
    }

    /** A port of a pod, on which the test itself listens. */
    record Port(String uid, ServerSocket listener) {
        Route.Endpoint endpoint() {
            return new Route.Endpoint(uid, (InetSocketAddress) listener.getLocalSocketAddress());
        }
    }

    Port port(String uid) throws IOException {
        ServerSocket listener = rig.closeLater(new ServerSocket(0, 50, InetAddress.getLoopbackAddress()));
        listener.setSoTimeout((int) Wire.LONGEST_WAIT.toMillis());
        return new Port(uid, listener);
    }

    void give(Scripted session, List<Route> given) {
        routes.put(session.id(), given);
        watchers.announce(session.id());
    }

    /** The broker's own answer. */
    Message ask(String method, String url, String... headers) throws IOException {
        return send(Rig.request(method, url, headers)).read();
    }

    /** Expects the request at this port, which answers it. */
    Scripted.Seen relay(Port to, String method, String url, String... headers) throws IOException {
        Scripted.Call call = call(to, Rig.request(method, url, headers));
        call.app().answer("hello", "Connection: close", "X-Own: app", "Server: app");
        return new Scripted.Seen(call.seen(), call.client().read());
    }

    Scripted.Call openWebSocket(Port to, String url, String owner) throws IOException {
        return call(
                        to,
                        Rig.request(
                                "GET",
                                url,
                                Stream.concat(Stream.of(owner), Stream.of(Scripted.UPGRADE))
                                        .toArray(String[]::new)))
                .upgraded();
    }

    @Override
    public Optional<Instance> find(String sessionId) {
        return real.find(sessionId).map(this::routed);
    }

    @Override
    public Collection<Instance> all() {
        return real.all().stream().map(this::routed).toList();
    }

    @Override
    public Subscription watch(Consumer<String> changedSessionId) {
        return watchers.add(changedSessionId);
    }

    @Override
    public boolean synced() {
        return real.synced();
    }

    private Scripted.Call call(Port to, String request) throws IOException {
        Wire client = send(request);
        Wire app = rig.closeLater(new Wire(to.listener().accept()));
        return new Scripted.Call(client, app, app.readHead());
    }

    private Wire send(String request) throws IOException {
        Wire client = rig.connect(port);
        client.send(request);
        return client;
    }

    private Instance routed(Instance plain) {
        ObjectNode stamp = (ObjectNode) Json.tree(plain.stamp());
        stamp.withObject("/serving").put("basePath", "/" + plain.stamp().app() + "/");
        return new Instance(
                plain.sessionId(),
                plain.uid(),
                Json.convert(stamp, Stamp.class),
                plain.state(),
                plain.cause(),
                plain.address(),
                plain.createdAt(),
                plain.startedAt(),
                plain.answering(),
                routes.getOrDefault(plain.sessionId(), List.of()),
                null);
    }
}
