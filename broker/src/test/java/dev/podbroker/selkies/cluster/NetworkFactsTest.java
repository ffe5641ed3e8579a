package dev.podbroker.selkies.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

class NetworkFactsTest {

    @Test
    void anSrvRecordGivesARangeForEachAddressAndAnUnknownOneNone() throws IOException {
        try (DatagramSocket server = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
            new Thread(() -> serve(server)).start();
            String dns = "dns://127.0.0.1:" + server.getLocalPort();

            assertThat(NetworkFacts.rangesOf("turn:udp:example.test", dns))
                    .containsExactly("192.0.2.1/32", "192.0.2.2/32");
            assertThat(NetworkFacts.rangesOf("other:udp:example.test", dns)).isEmpty();
        }
    }

    private static void serve(DatagramSocket server) {
        try {
            while (true) {
                DatagramPacket query = new DatagramPacket(new byte[512], 512);
                server.receive(query);
                byte[] reply = answer(Arrays.copyOf(query.getData(), query.getLength()));
                server.send(new DatagramPacket(reply, reply.length, query.getSocketAddress()));
            }
        } catch (IOException closed) {
            // The test is over.
        }
    }

    private static byte[] answer(byte[] query) {
        String asked = new String(query, ISO_8859_1);
        List<String> records = asked.contains("_turn")
                ? List.of("0021 0001 0000003c 000d 0000 0000 0d96 05"
                        + HexFormat.of().formatHex("relay".getBytes(UTF_8)) + "00")
                : asked.contains("relay")
                        ? List.of("0001 0001 0000003c 0004 c0000202", "0001 0001 0000003c 0004 c0000201")
                        : List.of();
        ByteBuffer reply = ByteBuffer.allocate(512).put(query);
        reply.putShort(2, (short) (records.isEmpty() ? 0x8183 : 0x8180)).putShort(6, (short) records.size());
        records.forEach(record -> reply.put(HexFormat.of().parseHex("c00c" + record.replace(" ", ""))));
        return Arrays.copyOf(reply.array(), reply.position());
    }
}
