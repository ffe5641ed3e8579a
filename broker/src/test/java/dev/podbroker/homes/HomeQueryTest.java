package dev.podbroker.homes;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HomeQueryTest {
    private static final Set<HomeRow.State> ANY = EnumSet.allOf(HomeRow.State.class);

    /** Of every five, one is in each state, and only the first three have a last use. */
    private final List<HomeRow> homes = IntStream.range(0, 5000)
            .mapToObj(n -> new HomeRow(
                    "uid" + n,
                    "user-" + n + "/home",
                    "s" + n,
                    "app" + n % 2,
                    null,
                    n % 5 == 3 ? null : "user" + n + "@example.com",
                    List.copyOf(ANY).get(n % 5),
                    (long) n % 7,
                    Instant.EPOCH,
                    n % 5 < 3 ? Instant.ofEpochSecond(n) : null))
            .toList();

    @Test
    void everyHomeIsOnExactlyOnePageInEveryOrder() {
        for (HomeQuery.Order order : HomeQuery.Order.values()) {
            HomeQuery query = new HomeQuery("", "", "", ANY, null, order, true, 1, 700);
            Random random = new Random(1);

            Stream<HomeRow> paged = IntStream.rangeClosed(1, 9).boxed().flatMap(page -> {
                List<HomeRow> asRead = new ArrayList<>(homes);
                Collections.shuffle(asRead, random);
                return query.onPage(page).select(asRead).items().stream();
            });

            assertThat(paged.map(HomeRow::uid).toList()).hasSize(5000).doesNotHaveDuplicates();
        }
    }

    @Test
    void neitherAHomeInUseNorOneWhoseLastUseIsUnknownCountsAsUnused() {
        HomeQuery query =
                new HomeQuery("", "", "", ANY, Instant.ofEpochSecond(10), HomeQuery.Order.USED_AT, false, 1, 50);

        assertThat(query.select(homes).items())
                .extracting(HomeRow::uid)
                .containsExactly("uid1", "uid2", "uid6", "uid7");
    }

    @Test
    void theStatesAreCountedUnderEveryOtherFilter() {
        HomeQuery.Listing found = new HomeQuery(
                        "USER-499 home",
                        "",
                        "app1",
                        Set.of(HomeRow.State.IDLE),
                        null,
                        HomeQuery.Order.SIZE,
                        true,
                        1,
                        50)
                .select(homes);

        assertThat(found.items()).extracting(HomeRow::uid).containsExactly("uid4991");
        assertThat(found.states()).extracting(HomeQuery.Tally::count).containsExactly(1, 1, 1, 1, 2);
    }
}
