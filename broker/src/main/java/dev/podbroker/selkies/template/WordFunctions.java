package dev.podbroker.selkies.template;

import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.WordUtils;

/** Sprig's functions for letters and words. It takes several from a port of Apache Commons, and so do we. */
final class WordFunctions {
    private static final String CONNECTORS = "_- ";

    private WordFunctions() {}

    static void addTo(Functions functions) {
        add(functions, "upper", text -> eachRune(text, Character::toUpperCase));
        add(functions, "lower", text -> eachRune(text, Character::toLowerCase));
        add(functions, "title", WordFunctions::title);
        add(functions, "untitle", WordUtils::uncapitalize);
        add(functions, "swapcase", WordUtils::swapCase);
        add(functions, "initials", WordUtils::initials);
        add(functions, "nospace", StringUtils::deleteWhitespace);
        add(functions, "camelcase", WordFunctions::camelCase);
        add(functions, "snakecase", text -> connected(text, '_'));
        add(functions, "kebabcase", text -> connected(text, '-'));
        functions.add("abbrev", 2, args -> abbreviate(args.string(1), 0, args.size(0)));
        functions.add("abbrevboth", 3, args -> abbreviate(args.string(2), args.size(0), args.size(1)));
        functions.add("wrap", 2, args -> wrap(args.string(1), args.size(0), "\n", false));
        functions.add("wrapWith", 3, args -> wrap(args.string(2), args.size(0), args.string(1), true));
    }

    private static void add(Functions functions, String name, UnaryOperator<String> change) {
        functions.add(name, 1, args -> Bytes.encode(change.apply(args.decoded(0))));
    }

    /** One for one, where Java's own would turn a sharp s into two letters. */
    private static String eachRune(String text, IntUnaryOperator change) {
        StringBuilder out = new StringBuilder();
        text.codePoints().map(change).forEach(out::appendCodePoint);
        return out.toString();
    }

    private static String title(String text) {
        StringBuilder out = new StringBuilder();
        boolean starts = true;
        for (int rune : text.codePoints().toArray()) {
            out.appendCodePoint(starts ? Character.toTitleCase(rune) : rune);
            starts = rune < 0x80 ? rune != '_' && !Character.isLetterOrDigit(rune) : Bytes.isSpace(rune);
        }
        return out.toString();
    }

    /** Drops the one connector before each word but the first. */
    private static String camelCase(String text) {
        StringBuilder out = new StringBuilder();
        boolean starts = true;
        boolean first = true;
        for (int rune : text.codePoints().toArray()) {
            if (CONNECTORS.indexOf(rune) >= 0) {
                out.appendCodePoint(rune);
                starts = true;
                continue;
            }
            if (starts && !first) {
                out.setLength(out.length() - 1);
            }
            out.appendCodePoint(starts ? Character.toUpperCase(rune) : Character.toLowerCase(rune));
            starts = false;
            first = false;
        }
        return out.toString();
    }

    private static String connected(String text, char connector) {
        int[] runes = text.codePoints().toArray();
        StringBuilder out = new StringBuilder();
        for (int i = 0; i < runes.length; i++) {
            if (i > 0 && startsWord(runes[i - 1], runes[i], i + 1 < runes.length ? runes[i + 1] : ' ')) {
                out.append(connector);
            }
            out.appendCodePoint(CONNECTORS.indexOf(runes[i]) >= 0 ? connector : Character.toLowerCase(runes[i]));
        }
        return out.toString();
    }

    private static boolean startsWord(int before, int rune, int after) {
        if (Character.isDigit(rune)) {
            return Character.isLetter(before);
        }
        return Character.isUpperCase(rune)
                && (Character.isLowerCase(before)
                        || (Character.isLetterOrDigit(before) && Character.isLowerCase(after)));
    }

    private static String abbreviate(String bytes, int offset, int width) {
        return width < (offset > 0 ? 7 : 4) ? bytes : StringUtils.abbreviate(bytes, offset, width);
    }

    /** Breaks at the last space that fits, or else within the word or after it. */
    private static String wrap(String bytes, int columns, String given, boolean breaksWords) {
        int width = Math.max(1, columns);
        String lineEnd = given.isEmpty() ? "\n" : given;
        Text out = new Text();
        int at = 0;
        while (bytes.length() - at > width) {
            if (bytes.charAt(at) == ' ') {
                at++;
                continue;
            }
            int space = bytes.substring(at, at + width + 1).lastIndexOf(' ');
            int end = space >= 0 ? at + space : breaksWords ? at + width : bytes.indexOf(' ', at + width);
            if (end < 0) {
                break;
            }
            out.add(bytes.substring(at, end)).add(lineEnd);
            at = bytes.charAt(end) == ' ' ? end + 1 : end;
        }
        return out.add(bytes.substring(at)).toString();
    }
}
