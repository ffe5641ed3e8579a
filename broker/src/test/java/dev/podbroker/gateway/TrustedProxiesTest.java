package dev.podbroker.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podbroker.settings.NetworkSettings;
import dev.podbroker.settings.SettingsException;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TrustedProxiesTest {
    /** Google's front ends, the address of a load balancer of theirs, and a range of IPv6. */
    private static final TrustedProxies PROXIES = new TrustedProxies(
            new NetworkSettings(List.of("35.191.0.0/16", "130.211.0.0/22", "203.0.113.10", "fd00::/8"), 1)
                    .trustedProxies());

    @RegisterExtension
    static final Rig rig =
            new Rig("--broker.auth=header", "--broker.routing=path", "--broker.network.trusted-proxies=127.0.0.0/8");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            35.191.0.1    | 192.0.2.1,203.0.113.10             | 192.0.2.1
            130.211.3.255 | 192.0.2.66, 192.0.2.1,203.0.113.10 | 192.0.2.1
            130.211.4.0   | 192.0.2.1,203.0.113.10             | 130.211.4.0
            35.191.0.1    | 35.191.0.2, 192.0.2.1              | 192.0.2.1
            35.191.0.1    | 192.0.2.66 + 192.0.2.1 + fd00::1   | 192.0.2.1
            35.191.0.1    | 35.191.0.2, 203.0.113.10           | 35.191.0.2
            35.191.0.1    | 192.0.2.1:4711                     | 192.0.2.1
            fd00::2       | [2001:db8::1]:4711                 | 2001:db8::1
            fd00::2       | 192.0.2.1, ::ffff:35.191.0.9       | 192.0.2.1
            fc00::2       | 192.0.2.1                          | fc00::2
            35.191.0.1    | 192.0.2.66, unknown, 203.0.113.10  | 203.0.113.10
            35.191.0.1    | localhost                          | 35.191.0.1
            35.191.0.1    | 192.0.2.66,                        | 35.191.0.1
            35.191.0.1    | [                                  | 35.191.0.1
            35.191.0.1    | ''                                 | 35.191.0.1
            """)
    void theClientIsTheFirstStrangerFromTheRight(String from, String lines, String client) {
        HttpHeaders headers = new DefaultHttpHeaders().add("X-Forwarded-For", List.of(lines.split(" \\+ ", -1)));
        Peer peer = new Peer(NetUtil.createInetAddressFromIpAddressString(from), PROXIES);

        assertThat(peer.textOf(peer.clientOf(headers))).isEqualTo(client);
    }

    @Test
    void onlyATrustedProxyCanSayThatItEndedTls() {
        HttpHeaders headers = new DefaultHttpHeaders().add("X-Forwarded-Proto", "https");

        assertThat(Stream.of("35.191.0.1", "192.0.2.1"))
                .map(peer -> PROXIES.endedTls(NetUtil.createInetAddressFromIpAddressString(peer), headers))
                .containsExactly(true, false);
    }

    @Test
    void theAppSeesTheClientAloneAndSignInTheRealPeer() throws IOException {
        Message seen = rig.run()
                .call(
                        "GET",
                        "/",
                        "X-Forwarded-For: 192.0.2.66, 192.0.2.1, 127.0.0.2",
                        "X-Forwarded-Host: 192.0.2.66",
                        "Forwarded: for=192.0.2.66",
                        "True-Client-IP: 192.0.2.66")
                .seen();

        assertThat(seen.headerLines())
                .filteredOn(line -> line.contains("192.0.2"))
                .containsExactly("X-Forwarded-For: 192.0.2.1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"proxy.example.com", "10.0.0.1/8", "10.0.0.0/33", ""})
    void aRangeThatIsNoneStopsTheStart(String range) {
        assertThatThrownBy(() -> new NetworkSettings(List.of(range), 1))
                .isInstanceOf(SettingsException.class)
                .hasMessageContainingAll("trusted-proxies", range);
    }
}
