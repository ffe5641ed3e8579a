package dev.podbroker.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ShutdownTest {
    @RegisterExtension
    static final Rig rig =
            new Rig("--broker.auth=header", "--broker.routing=path", "--broker.shutdown.stream-grace=300ms");

    @Test
    void aStreamThatOutlastsTheGraceIsToldToComeBack() throws IOException {
        Scripted.Call stream = rig.run().openWebSocket();

        CompletableFuture<Void> closed = CompletableFuture.runAsync(rig.broker()::close);

        assertThat(Frame.nextBesidesPings(stream.client())).isEqualTo(Frame.close(1012));
        stream.client().close();
        stream.app().close();
        assertThat(closed).succeedsWithin(Duration.ofMinutes(1));
    }
}
