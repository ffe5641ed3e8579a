package dev.podbroker.identity;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.controller.MemoryStore;
import java.time.Clock;
import java.time.Duration;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PersonalTokensTest {
    @Test
    void aTokenHasItsMakersGroupsAsSoonAsItExists() {
        Clock clock = Clock.systemUTC();
        UserRecords users = new UserRecords(new MemoryStore(Runnable::run));
        User ada = User.of("ada@example.com");
        Proof proof = Proof.byProxy(ada, null, Set.of("staff"), clock.instant());

        var outcome = new PersonalTokens(users, clock)
                .mint(users.caller(users.account(ada), proof, clock.instant()), "cli", Duration.ofDays(1));

        assertThat(outcome).isInstanceOf(PersonalTokens.Minted.class);
        assertThat(users.onRecord(ada, clock.instant()).groups()).containsExactly("staff");
    }
}
