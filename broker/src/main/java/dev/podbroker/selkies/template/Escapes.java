package dev.podbroker.selkies.template;

import java.util.Locale;
import java.util.function.IntFunction;

/** The built-in functions that make text safe for HTML, JavaScript and URLs. */
final class Escapes {
    private Escapes() {}

    static void addTo(Functions functions) {
        functions.addVariadic("html", 0, args -> eachByte(joined(args), Escapes::html));
        functions.addVariadic("urlquery", 0, args -> eachByte(joined(args), Escapes::query));
        functions.addVariadic("js", 0, args -> script(joined(args)));
    }

    private static String joined(Arguments args) {
        return Printf.print(args.all().stream().map(Printf::showable).toList(), args.budget());
    }

    private static String eachByte(String bytes, IntFunction<String> escape) {
        Text escaped = new Text();
        bytes.chars().forEach(c -> escaped.add(escape.apply(c)));
        return escaped.toString();
    }

    private static String html(int c) {
        return switch (c) {
            case 0 -> Bytes.ofRune(Bytes.REPLACEMENT);
            case '"', '\'' -> "&#" + c + ";";
            case '&' -> "&amp;";
            case '<' -> "&lt;";
            case '>' -> "&gt;";
            default -> Character.toString(c);
        };
    }

    private static String query(int c) {
        if (c < 0x80 && (Character.isLetterOrDigit(c) || "-_.~".indexOf(c) >= 0)) {
            return Character.toString(c);
        }
        return c == ' ' ? "+" : "%" + Quoting.hex(c, 2).toUpperCase(Locale.ROOT);
    }

    private static String script(String bytes) {
        Text escaped = new Text();
        for (int at = 0; at < bytes.length(); at += Bytes.width(bytes, at)) {
            int rune = Bytes.runeAt(bytes, at);
            if (rune == '\\' || rune == '\'' || rune == '"') {
                escaped.add("\\" + (char) rune);
            } else if (rune < 0 || rune == 0x7F || (Quoting.isPrintable(rune) && "<>&=".indexOf(rune) < 0)) {
                escaped.add(bytes.substring(at, at + Bytes.width(bytes, at)));
            } else {
                escaped.add("\\u" + Quoting.hex(rune, 4).toUpperCase(Locale.ROOT));
            }
        }
        return escaped.toString();
    }
}
