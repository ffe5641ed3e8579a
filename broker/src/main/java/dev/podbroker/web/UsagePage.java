package dev.podbroker.web;

import dev.podbroker.catalog.Catalog;
import dev.podbroker.usage.Amount;
import dev.podbroker.usage.Days;
import dev.podbroker.usage.Report;
import dev.podbroker.usage.Selection;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What the usage page shows of a report. */
final class UsagePage {
    /** More colours than this cannot be told apart. */
    private static final int MOST_SERIES = 5;

    private static final String REST = "rest";

    private final Report report;
    private final ListAddress address;
    private final Paging paging;
    private final Catalog catalog;
    private final LocalDate today;
    private final Money money;
    private final Measure measure;
    private final List<Report.Item> ranked;
    private final SortedMap<LocalDate, Amount> steps = new TreeMap<>();

    record Figures(String hours, String cost, String asleep, String saved) {
        static Figures of(Amount amount, Money money) {
            return new Figures(
                    Measure.HOURS.in(amount, money),
                    Measure.COST.in(amount, money),
                    Measure.ASLEEP.in(amount, money),
                    Measure.SAVED.in(amount, money));
        }
    }

    record Link(String text, String href, boolean current) {}

    /** The link leads to this one's usage alone. Only an app has a badge. */
    record Line(
            String name, @Nullable Badge badge, @Nullable String href, long percent, Figures figures) {}

    record Step(String name, Figures figures) {}

    UsagePage(Report report, ListAddress address, Paging paging, Catalog catalog, LocalDate today, Money money) {
        this.report = report;
        this.address = address;
        this.paging = paging;
        this.catalog = catalog;
        this.today = today;
        this.money = money;
        this.measure =
                address.get("show").equals("hours") || (address.get("show").isEmpty() && !priced())
                        ? Measure.HOURS
                        : Measure.COST;
        this.ranked = report.items().stream()
                .sorted(Comparator.comparingDouble(item -> -measure.of(item.total())))
                .toList();
        report.days().forEach((day, amount) -> steps.merge(report.stepOf(day), amount, Amount::plus));
    }

    public Report report() {
        return report;
    }

    public Figures sum() {
        return Figures.of(report.total(), money);
    }

    /** Whether any of it had a price. */
    public boolean priced() {
        return report.total().cost() > 0 || report.total().saved() > 0;
    }

    public String costPerDay() {
        return Measure.COST.format(
                Measure.COST.of(report.total()) / report.days().size(), money);
    }

    public String hoursPerDay() {
        return Measure.HOURS.format(
                Measure.HOURS.of(report.total()) / report.days().size(), money);
    }

    /** Of what it would have cost had nothing slept. */
    public long savedPercent() {
        return percent(
                (double) report.total().saved(),
                (double) report.total().cost() + report.total().saved());
    }

    public LocalDate firstKept() {
        return Days.firstKept(today);
    }

    public LocalDate today() {
        return today;
    }

    public String export() {
        Map<String, String> query = new HashMap<>(address.query());
        query.keySet().retainAll(List.of("user", "app", "tier"));
        query.put("from", report.selection().from().toString());
        return new ListAddress(UsageController.EXPORT, query)
                .with("to", report.selection().to());
    }

    public List<Link> periods() {
        LocalDate month = today.withDayOfMonth(1);
        return List.of(
                period("7 days", today.minusDays(6), today),
                period("30 days", today.minusDays(UsageQuery.USUAL_DAYS - 1), today),
                period("This month", month, today),
                period("Last month", month.minusMonths(1), month.minusDays(1)),
                period("All", firstKept(), today));
    }

    public List<Link> groupings() {
        return List.of(
                grouping("Apps", Report.By.APP), grouping("Users", Report.By.USER), grouping("Tiers", Report.By.TIER));
    }

    public List<Link> measures() {
        return List.of(
                new Link("Cost", address.with("show", "cost"), measure == Measure.COST),
                new Link("Hours", address.with("show", "hours"), measure == Measure.HOURS));
    }

    public UsageChart chart() {
        List<UsageChart.Series> series = new ArrayList<>();
        Map<LocalDate, Amount> rest = new HashMap<>();
        for (Report.Item item : ranked) {
            if (series.size() < MOST_SERIES) {
                series.add(new UsageChart.Series(nameOf(item), String.valueOf(series.size()), item.steps()));
            } else {
                item.steps().forEach((step, amount) -> rest.merge(step, amount, Amount::plus));
            }
        }
        if (ranked.size() > MOST_SERIES) {
            series.add(new UsageChart.Series((ranked.size() - MOST_SERIES) + " more", REST, rest));
        }
        return chartOf(measure == Measure.COST ? "Cost" : "Hours", measure, series);
    }

    public UsageChart savings() {
        String title = measure == Measure.COST ? "Saved by sleeping" : "Hours asleep";
        return chartOf(
                title,
                measure == Measure.COST ? Measure.SAVED : Measure.ASLEEP,
                List.of(new UsageChart.Series(title, "saved", steps)));
    }

    public Paging.Part<Line> lines() {
        return paging.cutOrLast(ranked).map(this::lineOf);
    }

    /** The charts' totals, for those who cannot see them. */
    public List<Step> steps() {
        return steps.entrySet().stream()
                .map(step -> new Step(naming().format(step.getKey()), Figures.of(step.getValue(), money)))
                .toList();
    }

    public String stepName() {
        return report.monthly() ? "month" : "day";
    }

    private UsageChart chartOf(String what, Measure shown, List<UsageChart.Series> series) {
        return UsageChart.of(what + " per " + stepName(), shown, money, List.copyOf(steps.keySet()), naming(), series);
    }

    private DateTimeFormatter naming() {
        return report.monthly() ? UsageChart.MONTH : UsageChart.DAY;
    }

    private Line lineOf(Report.Item item) {
        Report.By next = report.by() == Report.By.USER ? Report.By.APP : Report.By.USER;
        return new Line(
                nameOf(item),
                report.by() == Report.By.APP ? badgeOf(item) : null,
                item.name().isEmpty() ? null : withBoth(report.by().word(), item.name(), "by", next.word()),
                percent(measure.of(item.total()), measure.of(report.total())),
                Figures.of(item.total(), money));
    }

    private String nameOf(Report.Item item) {
        return switch (report.by()) {
            case APP -> badgeOf(item).title();
            case USER -> item.name().isEmpty() ? "Users beyond the limit" : item.name();
            case TIER -> item.name().isEmpty() ? "No tier" : item.name();
        };
    }

    private Badge badgeOf(Report.Item app) {
        return Badge.of(app.name(), catalog.find(app.name()).orElse(null));
    }

    private Link period(String text, LocalDate from, LocalDate to) {
        Selection shown = report.selection();
        return new Link(
                text,
                withBoth("from", from.toString(), "to", to.toString()),
                shown.from().equals(from) && shown.to().equals(to));
    }

    private Link grouping(String text, Report.By by) {
        return new Link(text, address.with("by", by.word()), report.by() == by);
    }

    private String withBoth(String name, String value, String otherName, String otherValue) {
        Map<String, String> query = new HashMap<>(address.query());
        query.put(name, value);
        return new ListAddress(address.path(), query).with(otherName, otherValue);
    }

    private static long percent(double part, double whole) {
        return whole == 0 ? 0 : Math.round(100 * part / whole);
    }
}
