package dev.podbroker.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.testing.Samples;
import org.junit.jupiter.api.Test;

class SessionKeyTest {

    @Test
    void idsAreFrozenBecauseHomesAreFoundByThem() {
        assertThat(new SessionKey("web", Samples.ADA, null).id()).isEqualTo("web-3ca93ad87e");
        assertThat(new SessionKey("web", Samples.ADA, "abc").id()).isEqualTo("web-3ca93ad87e-a9993e");
    }
}
