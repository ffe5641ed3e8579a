package dev.podbroker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each of these is refused before anything is contacted or started. */
class OperationsUsageTest {

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            doctor --skip dns,tls                  ; no check named 'tls'
            doctor --skpi dns                      ; Unknown option: '--skpi'
            doctor --url localhost                 ; --url must be like
            doctor --auth magic                    ; broker.auth has a value
            doctor --namespace A/b                 ; --namespace must be
            doctor --ca-file none.pem              ; none.pem cannot be read
            doctor --ca-file pom.xml               ; no well-formed certificate
            local --broker.metrics.port=0          ; broker.metrics.port must be
            local --broker.lease.duration=2500ms   ; broker.lease.duration must be
            local --broker.shutdown.delay=-1s      ; broker.shutdown.delay must be
            local --broker.log-format=xml          ; broker.log-format has a value
            """)
    void badUsageIsNamed(String arguments, String cause) {
        assertThat(Printed.by((Object[]) arguments.split(" ", -1)).failure(2)).contains(cause);
    }
}
