package dev.podbroker.catalog;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;

/**
 * Finds patterns that RE2/J would never finish compiling. To ignore case it steps through a letter's cases until it is
 * back at the first, and from nine old Cyrillic letters that its tables lack there is no way back.
 */
final class FoldTrap {
    private static final int FIRST = 0x1C80;
    private static final int LAST = 0x1C88;
    /** A range that holds every letter with cases is taken whole. */
    private static final int LAST_WITH_CASES = 0x1044F;

    private static final Pattern IGNORES_CASE = Pattern.compile("\\(\\?[a-zA-Z]*i");
    private static final String ONE = "(\\\\x\\{0*[[:xdigit:]]{1,6}\\}|\\\\x[[:xdigit:]]{2}|\\\\[0-7]{1,3}|\\\\.|.)";
    private static final Pattern CHARACTER = Pattern.compile("(?s)" + ONE);
    private static final Pattern RANGE = Pattern.compile("(?s)" + ONE + "-" + ONE + "|" + ONE);

    private FoldTrap() {}

    static boolean isIn(String pattern, int flags) {
        if ((flags & Pattern.CASE_INSENSITIVE) == 0
                && !IGNORES_CASE.matcher(pattern).find()) {
            return false;
        }
        for (Matcher each = CHARACTER.matcher(pattern); each.find(); ) {
            if (code(each.group()) >= FIRST && code(each.group()) <= LAST) {
                return true;
            }
        }
        for (Matcher token = Patterns.TOKEN.matcher(pattern); token.find(); ) {
            if (token.group().startsWith("[")
                    && spansTrap(token.group().substring(token.group().startsWith("[^") ? 2 : 1))) {
                return true;
            }
        }
        return false;
    }

    private static boolean spansTrap(String members) {
        for (Matcher range = RANGE.matcher(members); range.find(); ) {
            if (range.group(1) != null) {
                int low = code(range.group(1));
                int high = code(range.group(2));
                if (low < FIRST && high > LAST && (low > 'A' || high < LAST_WITH_CASES)) {
                    return true;
                }
            }
        }
        return false;
    }

    /** An escape by letter comes out as that letter, which errs on the safe side. */
    private static int code(String written) {
        if (written.startsWith("\\x") && written.length() > 2) {
            return Integer.parseInt(written.substring(2).replace("{", "").replace("}", ""), 16);
        }
        if (written.length() > 1 && written.charAt(0) == '\\' && Character.digit(written.charAt(1), 8) >= 0) {
            return Integer.parseInt(written.substring(1), 8);
        }
        return written.codePointBefore(written.length());
    }
}
