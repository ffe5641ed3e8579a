package dev.podbroker.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podbroker.gateway.Scripted.Call;
import dev.podbroker.identity.User;
import dev.podbroker.quota.Limit;
import dev.podbroker.quota.Quotas;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.session.SessionKey;
import dev.podbroker.store.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/** One user, or one address, at each of their limits. Clients take different loopback addresses. */
class FairUseTest {
    private static final int CONNECTIONS = 6;
    private static final int STRANGERS = 4;
    private static final int CHANGES = 8;
    private static final String PROXY = "127.0.0.9";
    private static final String USUAL = "127.0.0.1";

    @RegisterExtension
    static final Rig rig = new Rig(
            "--broker.auth=header",
            "--broker.routing=path",
            "--broker.sign-in.tokens=true",
            "--broker.network.trusted-proxies=" + PROXY,
            "--broker.fair-use.connections=" + CONNECTIONS,
            "--broker.fair-use.anonymous-connections=" + STRANGERS,
            "--broker.fair-use.stalled-connections=1",
            "--broker.fair-use.logs=1",
            "--broker.fair-use.changes-per-minute=" + CHANGES);

    private final String user = rig.newUser();
    private final String signedIn = "X-Forwarded-Email: " + user;
    private final Quotas quotas = rig.bean(Quotas.class);

    @Test
    void connectionsCountOverAllOfAUsersSessionsAndPagesAndComeBack() throws IOException {
        rig.broker().putApp("second", Rig.APP);
        String token = token();
        Scripted first = rig.run("app", user);
        Scripted second = rig.run("second", user);
        List<Wire> held = new ArrayList<>();
        List<Wire> apps = new ArrayList<>();
        for (int pair = 0; pair < CONNECTIONS / 2; pair++) {
            held.add(send(
                    USUAL,
                    "GET",
                    "/app/ws",
                    Stream.concat(Stream.of(token), Stream.of(Scripted.UPGRADE)).toArray(String[]::new)));
            Wire app = first.accept();
            apps.add(app);
            app.readHead();
            app.send(Scripted.SWITCHING);
            assertThat(held.get(held.size() - 1).readHead().status()).isEqualTo(101);
            held.add(send(USUAL, "GET", "/second/slow", token));
            second.accept();
        }

        for (String path : List.of("/app/", "/api/v1/apps")) {
            Message refused = send(USUAL, "GET", path, token).read();
            assertThat(refused.refusal()).isEqualTo("429 TooManyUserConnections");
            assertThat(refused.header("Retry-After")).isEqualTo("2");
        }
        assertThat(send(USUAL, "GET", "/", token, "Accept: text/html", "Sec-Fetch-Mode: navigate")
                        .read()
                        .body())
                .contains("<html", "6 connections open at once");
        assertThat(ask("GET", "/api/v1/tokens", signedIn).status())
                .as("the owner's browser")
                .isEqualTo(200);
        assertThat(rig.run().call("GET", "/").seen().startLine()).startsWith("GET");
        held.get(0).reset();
        apps.get(0).reset();
        await().atMost(Wire.LONGEST_WAIT)
                .until(() -> ask("GET", "/api/v1/apps", token).status() == 200);
    }

    @Test
    void anIdleConnectionMakesRoomSoThatAnUnlistedProxysPoolRefusesNobody() throws IOException {
        String token = token();
        List<Wire> pool = new ArrayList<>();
        for (int i = 0; i < 2 * CONNECTIONS; i++) {
            pool.add(send("127.0.0.4", "GET", "/api/v1/apps", token));
            assertThat(pool.get(i).read().status()).isEqualTo(200);
        }

        assertThat(pool.get(0).readToEnd()).isEmpty();
        Wire latest = pool.get(pool.size() - 1);
        latest.send(request("GET", "/api/v1/apps", token));
        assertThat(latest.read().status()).isEqualTo(200);
    }

    @Test
    void aProxysConnectionIsAUsersOnlyWhileItCarriesTheirRequest() throws IOException {
        Scripted session = rig.run("app", user);
        String token = token();
        for (int idle = 0; idle < 2 * CONNECTIONS; idle++) {
            Wire client = send(PROXY, "GET", "/app/", token);
            Wire app = session.accept();
            app.readHead();
            app.answer("ok", "Connection: close");
            assertThat(client.read().status()).isEqualTo(200);
        }
        for (int busy = 0; busy < CONNECTIONS; busy++) {
            send(PROXY, "GET", "/app/", token);
            session.accept();
        }

        assertThat(send(PROXY, "GET", "/app/", token).read().refusal()).isEqualTo("429 TooManyUserConnections");
    }

    @Test
    void anAddressesOldestAnonymousConnectionMakesRoomAndItsSignedInOnesStay() throws IOException {
        String address = "127.0.0.2";
        Wire known = send(address, "GET", "/api/v1/apps", signedIn);
        known.read();
        Wire elsewhere = send("127.0.0.3", "GET", "/api/v1/apps");
        elsewhere.read();
        List<Wire> strangers = new ArrayList<>();
        for (int i = 0; i < STRANGERS; i++) {
            strangers.add(send(address, "GET", "/api/v1/apps"));
            assertThat(strangers.get(i).read().status()).isEqualTo(401);
        }

        assertThat(send(address, "GET", "/api/v1/apps", signedIn).read().status())
                .isEqualTo(200);

        assertThat(isCut(strangers.remove(0))).isTrue();
        for (Wire spared : List.of(known, elsewhere, strangers.get(0))) {
            spared.send(request("GET", "/api/v1/apps"));
            assertThat(spared.read().status()).isEqualTo(401);
        }
    }

    @Test
    void behindAProxyAnonymousRequestsCountAgainstTheClientThatItNames() throws IOException {
        List<Wire> spared = new ArrayList<>();
        for (int i = 0; i < 2 * STRANGERS; i++) {
            spared.add(connect(PROXY));
        }
        Wire other = unfinished("203.0.113.2");
        Wire oldest = unfinished("2001:db8::1");
        for (int i = 0; i < STRANGERS; i++) {
            unfinished("2001:db8::1:" + i);
        }

        assertThat(isCut(oldest)).isTrue();
        other.send("x");
        spared.add(other);
        for (Wire wire : spared) {
            wire.send(request("GET", "/api/v1/apps"));
            assertThat(wire.read().status()).isEqualTo(401);
        }
    }

    @Test
    void ofTooManyStalledConnectionsTheOldestAreResetWhicheverWayTheyStall() throws IOException {
        Scripted session = rig.run("app", user);
        Scripted others = rig.run();
        Call othersDownload = others.openWebSocket();
        Call quiet = session.openWebSocket();
        Call download = session.openWebSocket();
        Call upload = session.openWebSocket();
        String frame = "\u0082~ÿÿ" + "x".repeat(65535);
        long before = quotas.timesMet(Limit.STALLED_CONNECTIONS);
        int blocks = Flood.untilStalled(othersDownload.app(), frame, "");
        Flood.untilStalled(download.app(), frame, "");
        assertThat(quotas.timesMet(Limit.STALLED_CONNECTIONS)).isEqualTo(before);

        Flood.untilStalled(upload.client(), frame, "");

        await().atMost(Wire.LONGEST_WAIT).until(() -> quotas.timesMet(Limit.STALLED_CONNECTIONS) == before + 1);
        assertThat(isCut(download.client())).isTrue();
        assertThat(upload.app().read(frame.length())).isEqualTo(frame);
        assertThat(othersDownload.client().read(blocks * frame.length())).endsWith(frame);
        quiet.app().send("\u0081\u0002hi");
        assertThat(quiet.client().read(4)).endsWith("hi");
    }

    @Test
    void whatAClientLeavesBehindForItsAppCountsAsItsStall() throws IOException {
        Scripted session = rig.run("app", user);
        Call left = session.openWebSocket();
        Call stays = session.openWebSocket();
        String frame = "\u0082~ÿÿ" + "x".repeat(65535);
        long before = quotas.timesMet(Limit.STALLED_CONNECTIONS);
        Flood.untilStalled(left.client(), frame, "");
        left.client().reset();

        Flood.untilStalled(stays.client(), frame, "");

        await().atMost(Wire.LONGEST_WAIT).until(() -> quotas.timesMet(Limit.STALLED_CONNECTIONS) == before + 1);
        assertThat(isCut(left.app())).isTrue();
        assertThat(stays.app().read(frame.length())).isEqualTo(frame);
    }

    @Test
    void uploadsThatAnAppDoesNotTakeAreStallsAndSilenceIsNot() throws IOException {
        Scripted session = rig.run("app", user);
        long before = quotas.timesMet(Limit.STALLED_CONNECTIONS);
        List<Wire> silent = List.of(connect("127.0.0.5"), connect("127.0.0.5"));
        for (int i = 0; i < 2; i++) {
            Wire follower = send(USUAL, "GET", "/api/v1/sessions/app/events", signedIn);
            assertThat(follower.readHead().status()).isEqualTo(200);
        }
        Wire lastReplyUnread = send(USUAL, "GET", "/api/v1/apps", signedIn, "Connection: close");
        List<Wire> uploads = new ArrayList<>();
        for (int i = 0; i < 2; i++) {
            uploads.add(send(USUAL, "POST", "/app/", signedIn, "Content-Length: 9999999999"));
            session.accept();
            Flood.untilStalled(uploads.get(i), "x".repeat(65536), "");
        }

        await().atMost(Wire.LONGEST_WAIT).until(() -> quotas.timesMet(Limit.STALLED_CONNECTIONS) > before);
        assertThat(quotas.timesMet(Limit.STALLED_CONNECTIONS)).isEqualTo(before + 1);
        assertThat(lastReplyUnread.readToEnd()).startsWith("HTTP/1.1 200");
        for (Wire spared : silent) {
            spared.send(request("GET", "/api/v1/apps"));
            assertThat(spared.read().status()).isEqualTo(401);
        }
    }

    @Test
    void changesOfEveryKindShareOnePaceAndARefusedOneChangesNothing() throws IOException {
        String token = token();
        int taken = 0;
        while (ask("DELETE", "/api/v1/sessions/app", token).status() == 200) {
            assertThat(++taken).isLessThan(10 * CHANGES);
        }
        assertThat(taken).isGreaterThanOrEqualTo(CHANGES);

        for (Message refused : List.of(
                ask("PUT", "/api/v1/sessions/app", token),
                ask("POST", "/api/v1/sessions/app/restart", token),
                ask("GET", "/app/", token),
                ask("POST", "/broker/app/", token))) {
            assertThat(refused.status()).as("%s", refused).isEqualTo(429);
            assertThat(refused.body()).contains("8 times a minute");
            assertThat(Integer.parseInt(refused.header("Retry-After"))).isBetween(1, 8);
        }
        assertThat(rig.bean(SessionIndex.class).of(User.of(user))).isEmpty();
        assertThat(ask("GET", "/api/v1/sessions/app", token).status()).isEqualTo(200);
        assertThat(ask("DELETE", "/api/v1/tokens/script", signedIn).status())
                .as("the owner can still revoke it")
                .isLessThan(300);
    }

    @Test
    void aFollowedLogTakesAPlaceUntilItsReaderLeaves() throws IOException {
        rig.run("app", user);
        Wire follower = send(USUAL, "GET", "/api/v1/sessions/app/logs?follow=true", signedIn);
        assertThat(follower.readHead().status()).isEqualTo(200);

        assertThat(ask("GET", "/api/v1/sessions/app/logs", signedIn).refusal()).isEqualTo("429 TooManyLogs");
        follower.reset();
        await().atMost(Wire.LONGEST_WAIT)
                .until(() -> ask("GET", "/api/v1/sessions/app/logs", signedIn).status() == 200);
    }

    @Test
    void pollingAFailedSessionRetriesItAfterPausesThatGrowUntilTheAppIsEdited() throws IOException {
        rig.broker().putApp("fragile", "container: {command: [sh, -c, 'exit 3']}");
        Ahead clock = new Ahead();
        int port = rig.replica(Patience.USUAL, clock).port();
        assertThat(poll(port).header("Retry-After")).isNull();
        assertThat(poll(port).header("Retry-After")).as("the first retry").isNull();

        for (int pause : List.of(10, 20, 40)) {
            long runs = runs();
            clock.by = Duration.ofSeconds(-100); // So that a slow machine does not use the pause up.
            Message paused = poll(port);
            assertThat(paused.status()).isEqualTo(502);
            assertThat(paused.body()).contains("exit code 3");
            assertThat(Integer.parseInt(paused.header("Retry-After")) - 100).isBetween(pause - 30, pause + 1);
            assertThat(runs()).isEqualTo(runs);
            clock.by = Duration.ofSeconds(pause);
            assertThat(poll(port).header("Retry-After")).isNull();
            assertThat(runs()).isEqualTo(runs + 1);
        }
        clock.by = Duration.ofSeconds(40);
        assertThat(poll(port).header("Retry-After")).as("within 80 s").isNotNull();

        rig.broker().putApp("fragile", "container: {command: [sh, -c, 'exit 4']}");
        assertThat(poll(port).body()).contains("exit code 4");
    }

    private static final class Ahead extends Clock {
        volatile Duration by = Duration.ZERO;

        @Override
        public Instant instant() {
            return Instant.now().plus(by);
        }

        @Override
        public ZoneId getZone() {
            return ZoneOffset.UTC;
        }

        @Override
        public Clock withZone(ZoneId zone) {
            throw new UnsupportedOperationException();
        }
    }

    private Message poll(int port) throws IOException {
        try (Wire client = rig.connect(port)) {
            client.send(request("GET", "/fragile/", signedIn, "Prefer: wait=60", "Connection: close"));
            return client.read();
        }
    }

    private long runs() {
        return rig.bean(SessionIndex.class)
                .find(new SessionKey("fragile", User.of(user), null))
                .orElseThrow()
                .run();
    }

    /** The header line of a new token, whose connections are not mixed with those that a test's set-up leaves open. */
    private String token() throws IOException {
        String body = "{\"name\": \"script\"}";
        try (Wire client = send(
                USUAL,
                "POST",
                "/api/v1/tokens",
                signedIn,
                "Content-Type: application/json",
                "Content-Length: " + body.length())) {
            client.send(body);
            Message made = client.read();
            assertThat(made.status()).as("%s", made).isLessThan(300);
            return "Authorization: Bearer "
                    + Json.parse(made.body(), JsonNode.class).path("token").asString();
        }
    }

    /** A request through the proxy that has been refused, and whose last byte has yet to come. */
    private static Wire unfinished(String client) throws IOException {
        Wire wire = send(PROXY, "POST", "/api/v1/apps", "X-Forwarded-For: " + client, "Content-Length: 1");
        assertThat(wire.read().status()).isEqualTo(401);
        return wire;
    }

    private static boolean isCut(Wire wire) {
        try {
            wire.readToEnd();
            return false;
        } catch (IOException e) {
            return e.getMessage().contains("reset");
        }
    }

    /** Returns once the gateway has let go of the connection. */
    private static Message ask(String method, String path, String credential) throws IOException {
        try (Wire client = send(USUAL, method, path, credential, "Content-Length: 0")) {
            Message reply = client.read();
            client.shutdownOutput();
            client.readToEnd();
            return reply;
        }
    }

    private static Wire send(String from, String method, String path, String... headers) throws IOException {
        Wire client = connect(from);
        client.send(request(method, path, headers));
        return client;
    }

    private static Wire connect(String from) throws IOException {
        return rig.closeLater(new Wire(
                new Socket(InetAddress.getLoopbackAddress(), rig.broker().port(), InetAddress.getByName(from), 0)));
    }

    private static String request(String method, String path, String... headers) {
        return Rig.request(method, rig.launcher() + path, headers);
    }
}
