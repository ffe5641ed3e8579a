package dev.podbroker.controller;

import static dev.podbroker.controller.World.key;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podbroker.catalog.Choices;
import dev.podbroker.catalog.RefusedException;
import dev.podbroker.crds.SessionSpec;
import dev.podbroker.session.SessionKey;
import dev.podbroker.settings.Budget;
import dev.podbroker.settings.Limits;
import dev.podbroker.store.StoreException;
import dev.podbroker.store.UsageRecords;
import dev.podbroker.usage.Amount;
import dev.podbroker.usage.Days;
import dev.podbroker.usage.Report;
import dev.podbroker.usage.Selection;
import dev.podbroker.usage.UsageReader;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Usage and budgets under the real controller. It begins at 08:00 on 7 January. */
class AccountingTest {
    private static final String TIERS = "nodeTiers: [{name: gpu, costPerHour: 2}, {name: free}]\ndefaultTier: gpu\n";
    private static final String AWAKE = "idle: {timeout: 0}\n";
    private static final Choices FREE = new Choices("free", null, null, Map.of());
    private static final SessionKey ADA = key("ada", "web");
    private static final SessionKey BOB = key("bob", "web");
    private static final SessionKey CY = key("cy", "web");

    private World world;

    @AfterEach
    void close() {
        world.close();
    }

    @Test
    void timeIsCountedByDayUserAndTierUntilTheStop() {
        open(AWAKE);
        run(ADA);
        world.launch(BOB, FREE);
        pass("0s");
        pass("20h");
        world.stop(ADA);
        pass("0s");
        pass("1h");

        assertThat(report(Report.By.USER).items())
                .extracting(item -> item.name() + " " + words(item.total()))
                .containsExactly("ada@example.com 20.0 h for 40.0", "bob@example.com 21.0 h for 0.0");
        assertThat(report(Report.By.TIER).items()).extracting(Report.Item::name).containsExactly("gpu", "free");
        assertThat(report(Report.By.APP)
                        .days()
                        .tailMap(LocalDate.of(2030, 1, 7))
                        .values())
                .extracting(AccountingTest::words)
                .containsExactly("32.0 h for 32.0", "9.0 h for 8.0");
    }

    @Test
    void nothingIsWrittenAtRestNotEvenAtMidnightOrByANewLeader() {
        open(AWAKE, new Budget(null, null, 1e6, null));
        run(ADA, BOB, CY);
        pass("2s");
        int writes = world.store.usage().writes;

        pass("960h");
        world.restartController();
        pass("1h");

        assertThat(world.store.usage().writes).isEqualTo(writes);
        assertThat(words(total())).startsWith("2883.0 h");
    }

    @Test
    void aRushOfLaunchesIsStoredInBatches() {
        open(AWAKE);
        run(IntStream.range(0, 100)
                .mapToObj(number -> key("user" + number, "web"))
                .toArray(SessionKey[]::new));
        pass("1h");

        assertThat(world.store.usage().writes).isLessThanOrEqualTo(2 * 16);
        assertThat(words(total())).isEqualTo("100.0 h for 200.0");
    }

    @Test
    void sessionsDoNotWaitForRecordsAndANewLeaderMakesUpWhatWasNotStored() {
        open(AWAKE);
        run(BOB);
        pass("1h");
        world.store.usage().beforeWrite = key -> {
            throw new StoreException("down", null);
        };
        world.stop(BOB);
        run(ADA);
        assertThat(world.state(ADA)).isEqualTo("Running");
        pass("3h");

        world.restartController();
        world.store.usage().beforeWrite = key -> {};
        pass("2s");
        pass("2s");

        assertThat(report(Report.By.USER).items())
                .extracting(item -> words(item.total()))
                .containsExactly("3.0 h for 6.0", "1.0 h for 2.0");
    }

    @Test
    void aNewPriceAppliesFromWhenItIsSet() {
        open(AWAKE);
        run(ADA);
        pass("1h");
        world.putApp("web", "1", TIERS.replace("2}", "5}") + AWAKE);
        pass("0s");
        pass("1h");

        assertThat(words(total())).isEqualTo("2.0 h for 7.0");
    }

    @Test
    void sleepSavesUntilTheWakeAndForAWeekAtMost() {
        open("idle: {timeout: 1h}\n");
        run(ADA, BOB);
        pass("1h");
        assertThat(world.state(ADA)).isEqualTo("Sleeping Idle");
        pass("5h");
        run(ADA);
        world.stop(ADA);
        pass("0s");
        pass("720h");

        assertThat(report(Report.By.USER).items())
                .extracting(item -> Amount.money(item.total().saved()).intValue())
                .containsExactlyInAnyOrder(2 * 5, 2 * 7 * 24);
        assertThat(words(total())).isEqualTo("2.0 h for 4.0");
    }

    @Test
    void aMonthIsKeptForThirteenMore() {
        open(AWAKE);
        run(ADA);
        pass("24h");
        world.stop(ADA);
        pass("0s");

        pass(416 * 24 + "h");
        assertThat(Days.of(world.clock.instant())).isEqualTo("2031-02-28");
        assertThat(words(total())).isEqualTo("24.0 h for 48.0");

        pass("24h");
        assertThat(total()).isEqualTo(Amount.ZERO);
        assertThat(world.store.usage().outside(Set.of(UsageRecords.OPEN))).isEmpty();
    }

    @Test
    void aSpentBudgetWarnsStopsAndRefusesUntilTheNextMonth() {
        open(AWAKE, new Budget(null, null, 10.0, null));
        run(ADA);
        pass("2s");
        pass("5h");
        assertThat(world.views.of(ADA).stopReason()).isEqualTo("BudgetSpent");
        assertThat(world.views.of(ADA).stopsSoon()).isTrue();

        pass("6m");
        world.restartController();
        pass("3m");
        assertThat(world.state(ADA)).isEqualTo("Running");
        pass("61s");
        assertThat(world.state(ADA)).isEqualTo("Stopped BudgetSpent");

        assertThatThrownBy(() -> run(ADA))
                .isInstanceOf(RefusedException.class)
                .hasMessageStartingWith("Your budget of 10.00 for January is spent. Until 1 February");
        world.launch(ADA, FREE);
        run(BOB);
        pass("1h");
        assertThat(List.of(world.state(ADA), world.state(BOB))).containsOnly("Running");

        world.stop(ADA);
        pass("600h");
        world.launch(ADA, new Choices("gpu", null, null, Map.of()));
        pass("0s");
        assertThat(world.state(ADA)).isEqualTo("Running");
    }

    @Test
    void kubectlIsRefusedTooAndItsLaunchDoesNotStartByItselfLater() {
        open(AWAKE, new Budget(null, null, null, 2.0));
        run(BOB);
        pass("1h");
        world.stop(BOB);
        world.apply(ADA, spec -> spec.state = SessionSpec.State.RUNNING);
        pass("0s");
        assertThat(world.state(ADA)).isEqualTo("Failed BudgetSpent");

        pass("720h");
        world.restartController();
        pass("0s");
        assertThat(world.pods.all()).isEmpty();
    }

    @Test
    void aGroupSharesItsTotalAndNobodyElseIsBound() {
        open(AWAKE, new Budget(null, "lab", null, 8.0));
        world.enrol(ADA.user(), "lab");
        world.enrol(BOB.user(), "lab");
        run(ADA, BOB, CY);
        pass("2s");
        pass("119m");
        assertThat(world.views.of(ADA).stopsAt()).isNull();
        pass("1m");
        pass("11m");

        assertThat(List.of(world.state(ADA), world.state(BOB), world.state(CY)))
                .containsExactly("Stopped BudgetSpent", "Stopped BudgetSpent", "Running");
        assertThat(world.views.of(ADA).message()).startsWith("The lab group's shared budget of 8.00");
    }

    @Test
    void aUsersOwnEntryOutranksTheirGroupsWhichOutranksEveryones() {
        open(
                AWAKE,
                new Budget(null, null, 0.0, null),
                new Budget(null, "lab", 9.0, null),
                new Budget("Bob@Example.com", null, 0.0, null));
        world.enrol(ADA.user(), "lab");
        world.enrol(BOB.user(), "lab");
        List.of(ADA, BOB, CY).forEach(key -> world.apply(key, spec -> spec.state = SessionSpec.State.RUNNING));
        pass("0s");

        assertThat(List.of(world.state(ADA), world.state(BOB), world.state(CY)))
                .containsExactly("Running", "Failed BudgetSpent", "Failed BudgetSpent");
    }

    private void open(String more, Budget... budgets) {
        world = new World(Limits.DEFAULTS, List.of(budgets), 1);
        world.putApp("web", "1", TIERS + more);
        world.settle();
    }

    private void run(SessionKey... keys) {
        List.of(keys).forEach(key -> world.launch(key, Choices.NONE));
        world.settle();
    }

    private void pass(String time) {
        world.pass(time);
        world.settle();
        world.pass(Duration.ofMillis(2)); // A timer is due a millisecond late.
        world.settle();
    }

    private Amount total() {
        return report(Report.By.APP).total();
    }

    private Report report(Report.By by) {
        LocalDate today = Days.of(world.clock.instant());
        return new UsageReader(world.store.usage(), world.clock)
                .report(new Selection(Days.firstKept(today), today, null, null, null), by);
    }

    private static String words(Amount amount) {
        return Math.round(Amount.hours(amount.millis()).doubleValue() * 100) / 100.0 + " h for "
                + Math.round(Amount.money(amount.cost()).doubleValue() * 100) / 100.0;
    }
}
