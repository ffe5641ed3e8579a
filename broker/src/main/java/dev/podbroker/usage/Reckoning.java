package dev.podbroker.usage;

import dev.podbroker.identity.Caller;
import dev.podbroker.identity.User;
import dev.podbroker.identity.UserRecords;
import dev.podbroker.settings.Budget;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The budgets at one instant, for one thread. Each sum is made once, and only if it is needed. */
final class Reckoning {
    private final List<Budget> budgets;
    private final IntFunction<Book> books;
    private final UserRecords users;
    private final Instant now;
    private final Map<Integer, Map<String, Spending>> shards = new HashMap<>();
    private final Map<Budget, Balance> shared;

    private record Spending(long spent, long perHour) {
        static final Spending NONE = new Spending(0, 0);

        Spending plus(Spending other) {
            return new Spending(spent + other.spent, perHour + other.perHour);
        }
    }

    /** The budgets name users by their addresses as {@link User} has them. {@code shared} takes the sums over users. */
    Reckoning(
            List<Budget> budgets,
            IntFunction<Book> books,
            UserRecords users,
            Instant now,
            Map<Budget, Balance> shared) {
        this.budgets = budgets;
        this.books = books;
        this.users = users;
        this.now = now;
        this.shared = shared;
    }

    /** Every budget that binds the user: their own first, then those that they share. */
    List<Balance> of(Caller caller) {
        List<Balance> balances = new ArrayList<>();
        own(caller).ifPresent(balances::add);
        budgets.stream()
                .filter(budget -> budget.total() != null && covers(budget, caller))
                .forEach(budget -> balances.add(shared(budget)));
        return balances;
    }

    List<Balance> of(String user) {
        return onRecord(user).map(this::of).orElse(List.of());
    }

    /** The shared budgets, and those of the users who have spent or are named. The most used comes first. */
    List<Balance> all() {
        Stream<Balance> own = Stream.concat(
                        everyone().map(Map.Entry::getKey),
                        budgets.stream().map(Budget::user).filter(Objects::nonNull))
                .distinct()
                .sorted()
                .flatMap(user -> onRecord(user).flatMap(this::own).stream());
        return Stream.concat(
                        budgets.stream()
                                .filter(budget -> budget.total() != null)
                                .map(this::shared),
                        own)
                .sorted(Comparator.comparingDouble(Balance::share).reversed())
                .toList();
    }

    /** By the user's own entry, else the most generous of their groups', else everyone's. */
    private Optional<Balance> own(Caller caller) {
        String address = caller.user().address();
        return largest(budget -> address.equals(budget.user()))
                .or(() -> largest(budget -> budget.group() != null && covers(budget, caller)))
                .or(() -> largest(budget -> budget.user() == null && budget.group() == null))
                .map(limit -> {
                    Spending own = shard(Books.shardOf(address)).getOrDefault(address, Spending.NONE);
                    return new Balance(address, null, Days.monthOf(now), micros(limit), own.spent(), own.perHour());
                });
    }

    private Optional<Double> largest(Predicate<Budget> applies) {
        return budgets.stream()
                .filter(applies)
                .flatMap(budget -> Stream.ofNullable(budget.perUser()))
                .max(Comparator.naturalOrder());
    }

    private Balance shared(Budget budget) {
        return shared.computeIfAbsent(budget, same -> {
            Spending sum = everyone()
                    .filter(each -> budget.group() == null
                            || onRecord(each.getKey())
                                    .filter(member -> covers(budget, member))
                                    .isPresent())
                    .map(Map.Entry::getValue)
                    .reduce(Spending.NONE, Spending::plus);
            long limit = micros(Objects.requireNonNull(budget.total()));
            return new Balance(null, budget.group(), Days.monthOf(now), limit, sum.spent(), sum.perHour());
        });
    }

    private Stream<Map.Entry<String, Spending>> everyone() {
        return IntStream.range(0, Books.SHARDS).boxed().flatMap(number -> shard(number).entrySet().stream());
    }

    private Map<String, Spending> shard(int number) {
        return shards.computeIfAbsent(number, same -> {
            Book book = books.apply(number);
            Map<String, Spending> byUser = new HashMap<>();
            book.spentAt(now).forEach((user, spent) -> byUser.put(user, new Spending(spent, 0)));
            book.meters().values().stream()
                    .filter(Meter::spends)
                    .forEach(meter ->
                            byUser.merge(meter.user(), new Spending(0, micros(meter.price())), Spending::plus));
            return byUser;
        });
    }

    private Optional<Caller> onRecord(String address) {
        return User.parse(address).map(user -> users.onRecord(user, now));
    }

    /** Groups that have gone stale count too, or a budget would lapse for whoever stays signed out. */
    private static boolean covers(Budget budget, Caller caller) {
        String group = budget.group();
        return budget.user() == null
                && (group == null
                        || caller.groups().contains(group)
                        || caller.staleGroups().contains(group));
    }

    private static long micros(double amount) {
        return Math.round(amount * Amount.MICROS_PER_UNIT);
    }
}
