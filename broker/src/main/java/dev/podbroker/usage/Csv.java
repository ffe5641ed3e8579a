package dev.podbroker.usage;

import com.google.re2j.Pattern;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;

/** Rows as RFC 4180 has them, such that a spreadsheet takes no name for a formula, a number or a date. */
public final class Csv {
    /** Without the byte order mark, Excel does not read UTF-8. */
    public static final String HEADER = "\uFEFFday,user,app,tier,hours,cost,hours_asleep,saved\r\n";

    /** A word, or an address. Any other beginning may mean something. */
    private static final Pattern PLAIN = Pattern.compile("(?s)\\pL.*|[0-9][^@]*@.+|");

    private static final Pattern VALUE = Pattern.compile(
            "(?i)true|false|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[-./ ]?[0-9][-./ 0-9]*");

    /** Where a list is parted by semicolons, a cell begins after each, whatever the quotes say. */
    private static final Pattern INNER_CELL = Pattern.compile("([;\\t\\r\\n])");

    private Csv() {}

    /** Each user's together, in the order of their days. */
    public static String lines(List<Row> rows) {
        StringBuilder text = new StringBuilder();
        rows.stream()
                .sorted(Comparator.comparing(Row::user).thenComparing(Row::day))
                .forEach(row -> text.append(String.join(
                                ",",
                                row.day().toString(),
                                cell(row.user()),
                                cell(row.app()),
                                cell(row.tier()),
                                number(Amount.hours(row.millis())),
                                number(Amount.money(row.cost())),
                                number(Amount.hours(row.asleepMillis())),
                                number(Amount.money(row.saved()))))
                        .append("\r\n"));
        return text.toString();
    }

    static String cell(String name) {
        String guard = PLAIN.matches(name) && !VALUE.matches(name) ? "" : "'";
        return '"' + guard + INNER_CELL.matcher(name).replaceAll("$1'").replace("\"", "\"\"") + '"';
    }

    private static String number(BigDecimal value) {
        return value.stripTrailingZeros().toPlainString();
    }
}
