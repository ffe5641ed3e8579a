package dev.podbroker.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.identity.Keys;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Stamp;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TargetTest {
    private static final Stamp STAMP = new Stamp(
            "ada@example.com",
            "app",
            "resource",
            1,
            "revision",
            "choices",
            null,
            "nonce",
            new Stamp.Serving(80, "/", null, "", Map.of(), 60, null),
            null,
            null);

    @Test
    void anInstanceIsKnownByItsUidAndItsAddressTogether() {
        Instance first = instance("one", 1);
        Target target = new Target(first, first.address(), Keys.parse(Keys.generate()));

        assertThat(target.is(instance("one", 1))).isTrue();
        assertThat(target.is(instance("two", 1))).isFalse();
        assertThat(target.is(instance("one", 2))).isFalse();
    }

    private static Instance instance(String uid, int port) {
        InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
        return new Instance(
                "app-3ca93ad87e",
                uid,
                STAMP,
                Instance.State.STARTED,
                null,
                address,
                Instant.EPOCH,
                Instant.EPOCH,
                true);
    }
}
