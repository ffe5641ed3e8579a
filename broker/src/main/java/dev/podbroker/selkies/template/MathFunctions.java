package dev.podbroker.selkies.template;

import com.google.re2j.Pattern;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;

/** Sprig's arithmetic. It takes anything for a number, and what is none for 0. */
final class MathFunctions {
    private static final Pattern DECIMAL = Pattern.compile("[+-]?[0-9]+");

    private MathFunctions() {}

    static void addTo(Functions functions) {
        functions.add("atoi", 1, args -> parse(args.string(0), true));
        functions.add("int", 1, args -> integer(args, 0));
        functions.add("int64", 1, args -> Sized.int64(integer(args, 0)));
        functions.add("float64", 1, args -> real(args, 0));
        functions.add("add1", 1, args -> Sized.int64(integer(args, 0) + 1));
        functions.addVariadic("add", 0, args -> fold(args, Long::sum));
        functions.add("sub", 2, args -> fold(args, (a, b) -> a - b));
        functions.addVariadic("mul", 1, args -> fold(args, (a, b) -> a * b));
        functions.add("div", 2, args -> fold(args, (a, b) -> a / divisor(b)));
        functions.add("mod", 2, args -> fold(args, (a, b) -> a % divisor(b)));
        functions.addVariadic("max", 1, args -> fold(args, Math::max));
        functions.addVariadic("biggest", 1, args -> fold(args, Math::max));
        functions.addVariadic("min", 1, args -> fold(args, Math::min));
        functions.add("floor", 1, args -> Math.floor(real(args, 0)));
        functions.add("ceil", 1, args -> Math.ceil(real(args, 0)));
        functions.addVariadic("round", 2, MathFunctions::round);
        functions.add("until", 1, args -> count(0, args.integer(0), args.integer(0) < 0 ? -1 : 1));
        functions.add("untilStep", 3, args -> count(args.integer(0), args.integer(1), args.integer(2)));
    }

    private static Sized fold(Arguments args, LongBinaryOperator operator) {
        return Sized.int64(IntStream.range(0, args.count())
                .mapToLong(i -> integer(args, i))
                .reduce(operator)
                .orElse(0));
    }

    private static long divisor(long value) {
        if (value == 0) {
            throw new Fault("division by zero");
        }
        return value;
    }

    private static double round(Arguments args) {
        double scale = Math.pow(10, args.size(1));
        double scaled = real(args, 0) * scale;
        double threshold = args.count() > 2 ? real(args, 2) : 0.5;
        return (scaled % 1 >= threshold ? Math.ceil(scaled) : Math.floor(scaled)) / scale;
    }

    private static Items count(long start, long stop, long step) {
        List<Object> numbers = new ArrayList<>();
        for (long next = start; step > 0 ? next < stop : step < 0 && next > stop; next += step) {
            numbers.add(next);
            Budget.checkList(numbers.size());
        }
        return new Items("int", numbers);
    }

    private static long integer(Arguments args, int index) {
        Object value = Values.indirect(args.any(index));
        if (value instanceof String) {
            return parse(args.string(index), false);
        }
        return Values.isInteger(value) ? Values.integer(value) : (long) real(args, index);
    }

    private static double real(Arguments args, int index) {
        Object value = Values.indirect(args.any(index));
        if (value instanceof String text) {
            double parsed = Literals.isFloat(text) ? Double.parseDouble(text) : 0;
            return Double.isInfinite(parsed) ? 0 : parsed;
        } else if (value instanceof Double number) {
            return number;
        } else if (value instanceof Boolean truth) {
            return truth ? 1 : 0;
        }
        return Values.isInteger(value) ? (double) Values.integer(value) : 0;
    }

    /** {@code atoi} gives the nearest integer for one that is too large, and the others give 0. */
    private static long parse(String text, boolean clamps) {
        try {
            return Long.parseLong(text);
        } catch (NumberFormatException e) {
            return !clamps || !DECIMAL.matches(text) ? 0 : text.startsWith("-") ? Long.MIN_VALUE : Long.MAX_VALUE;
        }
    }
}
