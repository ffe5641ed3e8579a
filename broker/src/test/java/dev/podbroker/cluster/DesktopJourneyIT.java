package dev.podbroker.cluster;

import dev.podbroker.settings.Routing;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** {@link ChartIT} walks the same way under host routing. */
class DesktopJourneyIT extends ClusterFixture {
    @Test
    void underPathRoutingADesktopIsClickedUsedAndKeepsItsFilesForItsOwnerAlone() throws IOException {
        try (SignInProxy front = new SignInProxy()) {
            Broker gateway =
                    new Broker(installation, "gateway", Routing.PATH, front.url(), installation.cluster.apiUrl());
            try {
                front.forwardTo(gateway.awaitReady().client());
                new DesktopJourney(this, front).walk(Routing.PATH);
            } finally {
                gateway.kill();
            }
        }
    }
}
