package dev.podbroker.selkies.cluster;

import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;

/** Bundles behind the ports, against one real API server. */
class BundlesIT {

    @BeforeAll
    static void open() {
        OnYard.yard = new Yard();
    }

    @AfterAll
    static void close() {
        if (OnYard.yard != null) {
            OnYard.yard.close();
        }
    }

    @Nested
    class Running extends RunCases {}

    @Nested
    class Pooling extends PoolCases {}

    @Nested
    class Adopting extends AdoptionCases {}

    @Nested
    class Checking extends CheckCases {}
}
