package dev.podbroker.gateway;

import dev.podbroker.certs.Certificates;
import dev.podbroker.quota.Quotas;
import dev.podbroker.settings.Addresses;
import dev.podbroker.settings.NetworkSettings;
import io.netty.channel.Channel;
import io.netty.channel.ChannelOption;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import reactor.netty.NettyPipeline;
import reactor.netty.http.server.HttpServer;

/** Sets up each client connection: counts it, ends its TLS, and gives it a front door. */
public final class Reception implements AutoCloseable {
    /** How many connections past the limit still get a brief hearing, so that a full gateway passes its probes. */
    private static final int OVERFLOW = 1024;

    private static final Duration OVERFLOW_PATIENCE = Duration.ofSeconds(4);

    private final Addresses addresses;
    private final TrustedProxies proxies;
    private final int mostConnections;
    private final @Nullable Certificates certificates;
    private final Occupancy occupancy;
    private final Semaphore places;
    private final Semaphore overflow = new Semaphore(OVERFLOW);
    private final Traffic traffic = new Traffic();
    private final Drain drain = new Drain();

    /** With no certificates, it speaks plain HTTP only. It closes those that it is given. */
    public Reception(Addresses addresses, NetworkSettings network, Quotas quotas, @Nullable Certificates certificates) {
        this.addresses = addresses;
        this.proxies = new TrustedProxies(network.trustedProxies());
        this.mostConnections = network.maxConnections();
        this.certificates = certificates;
        this.occupancy = new Occupancy(quotas, proxies);
        this.places = new Semaphore(mostConnections);
    }

    public Traffic traffic() {
        return traffic;
    }

    public Drain drain() {
        return drain;
    }

    HttpServer installIn(HttpServer server, Doorman doorman, HeaderRules rules, Patience patience) {
        Decision full = new Decision.Answer(
                HttpResponseStatus.SERVICE_UNAVAILABLE,
                "This gateway has " + mostConnections + " connections open already.");
        Doorman probesOnly = (request, peer, client) ->
                Probes.isProbe(request, addresses) ? doorman.decide(request, peer, client) : full;
        Doorman plain = certificates == null ? doorman : new HttpsOnly(addresses, certificates, proxies, doorman);
        Patience brief = patience.withFirstRequest(OVERFLOW_PATIENCE);
        return server.httpRequestDecoder(limits ->
                        limits.maxInitialLineLength(Syntax.LONGEST_LINE).maxHeaderSize(Syntax.LARGEST_HEADERS))
                .childOption(ChannelOption.SO_KEEPALIVE, true)
                .doOnChannelInit((observer, channel, address) -> {
                    if (takePlace(places, channel)) {
                        open(
                                channel,
                                certificates == null ? doorman : byTransport(channel, doorman, plain),
                                rules,
                                patience);
                    } else if (takePlace(overflow, channel)) {
                        traffic.failed("GatewayFull");
                        open(channel, probesOnly, rules, brief);
                    } else {
                        traffic.failed("GatewayFull");
                        Hangups.reset(channel);
                    }
                });
    }

    @Override
    public void close() {
        occupancy.close();
        if (certificates != null) {
            certificates.close();
        }
    }

    private void open(Channel channel, Doorman doorman, HeaderRules rules, Patience patience) {
        FrontDoor door = new FrontDoor(
                drain.before(doorman, addresses), proxies, rules, patience, traffic, drain, occupancy.seat(channel));
        drain.adopt(channel);
        channel.pipeline()
                .addBefore(NettyPipeline.HttpCodec, FrontDoor.LOOKOUT, door.lookout())
                .addAfter(NettyPipeline.HttpCodec, FrontDoor.NAME, door);
        if (certificates != null) {
            channel.pipeline().addFirst(new TlsOrPlain(certificates, patience.firstRequest()));
        }
    }

    private static Doorman byTransport(Channel channel, Doorman overTls, Doorman plain) {
        return (request, peer, client) ->
                (TlsOrPlain.tlsOf(channel) == null ? plain : overTls).decide(request, peer, client);
    }

    private static boolean takePlace(Semaphore from, Channel channel) {
        if (!from.tryAcquire()) {
            return false;
        }
        var unused = channel.closeFuture().addListener(closed -> from.release());
        return true;
    }
}
