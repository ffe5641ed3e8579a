package dev.podbroker.web;

import dev.podbroker.usage.Amount;
import java.math.BigDecimal;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Stacked bars over time. Places are percentages of the plot, so it fits any width and its text keeps its size.
 *
 * @param ticks the scale, from the top down
 */
record UsageChart(String title, List<Series> legend, List<Mark> ticks, List<Mark> dates, List<Bar> bars) {
    static final DateTimeFormatter DAY = DateTimeFormatter.ofPattern("d MMM", Locale.ENGLISH);
    static final DateTimeFormatter MONTH = DateTimeFormatter.ofPattern("MMM yyyy", Locale.ENGLISH);

    private static final int INTERVALS = 4;
    private static final int MOST_DATES = 8;
    private static final double BAR_SHARE = 0.72;

    /** In percent, so that a single day is no wall. */
    private static final double WIDEST_BAR = 9;

    /** The colour is a name that the style sheet knows. */
    record Series(String name, String colour, Map<LocalDate, Amount> steps) {}

    record Mark(String at, String text) {}

    record Bar(String x, String y, String width, String height, String colour, String tip) {}

    static UsageChart of(
            String title,
            Measure measure,
            Money money,
            List<LocalDate> steps,
            DateTimeFormatter naming,
            List<Series> series) {
        BigDecimal interval = intervalFor(steps.stream()
                .mapToDouble(step -> series.stream()
                        .mapToDouble(each -> valueOf(each, step, measure))
                        .sum())
                .max()
                .orElse(0));
        double top = interval.doubleValue() * INTERVALS;
        double slot = 100.0 / steps.size();
        double width = Math.min(slot * BAR_SHARE, WIDEST_BAR);
        int every = (steps.size() + MOST_DATES - 1) / MOST_DATES;
        List<Bar> bars = new ArrayList<>();
        List<Mark> dates = new ArrayList<>();
        for (int place = 0; place < steps.size(); place++) {
            LocalDate step = steps.get(place);
            double middle = slot * (place + 0.5);
            if (place % every == every / 2) {
                dates.add(new Mark(percent(middle), naming.format(step)));
            }
            double y = 100;
            for (Series each : series) {
                double value = valueOf(each, step, measure);
                if (value > 0) {
                    double height = 100 * value / top;
                    y -= height;
                    String tip = naming.format(step) + " · " + each.name() + ": " + measure.format(value, money);
                    bars.add(new Bar(
                            percent(middle - width / 2),
                            percent(y),
                            percent(width),
                            percent(height),
                            each.colour(),
                            tip));
                }
            }
        }
        DecimalFormat scale = new DecimalFormat("#,##0.###", DecimalFormatSymbols.getInstance(Locale.ROOT));
        List<Mark> ticks = IntStream.rangeClosed(0, INTERVALS)
                .mapToObj(line -> {
                    String figure = scale.format(interval.multiply(BigDecimal.valueOf(INTERVALS - line)));
                    return new Mark(
                            percent(100.0 * line / INTERVALS), measure.isMoney() ? money.marked(figure) : figure);
                })
                .toList();
        return new UsageChart(title, series, ticks, dates, bars);
    }

    /** The smallest round number of which the scale's intervals reach this high. */
    private static BigDecimal intervalFor(double highest) {
        for (int power = -3; ; power++) {
            for (int round : List.of(10, 15, 20, 25, 30, 40, 50, 60, 80)) {
                BigDecimal interval = BigDecimal.valueOf(round).scaleByPowerOfTen(power);
                if (interval.doubleValue() * INTERVALS >= highest) {
                    return interval;
                }
            }
        }
    }

    private static double valueOf(Series series, LocalDate step, Measure measure) {
        return measure.of(series.steps().getOrDefault(step, Amount.ZERO));
    }

    private static String percent(double value) {
        return String.format(Locale.ROOT, "%.2f%%", value);
    }
}
