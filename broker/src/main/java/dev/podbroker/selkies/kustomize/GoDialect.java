package dev.podbroker.selkies.kustomize;

import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.scanner.Scanner;
import org.yaml.snakeyaml.scanner.ScannerImpl;
import org.yaml.snakeyaml.tokens.Token;

/**
 * Rewrites what Go's readers accept and SnakeYAML does not: a tab between tokens, and the escapes {@code \'} and
 * {@code \/}. Only the scanner knows where these are no content, so each is mended where it stops. Lines stay as they are.
 */
final class GoDialect {
    /** Each costs a scan of the file. */
    private static final int MOST_MENDS = 2000;

    private GoDialect() {}

    static String mend(String text, Position where, Budget budget) {
        StringBuilder mended = new StringBuilder(text);
        boolean suspect = text.contains("\t") || text.contains("\\'") || text.contains("\\/");
        // JSON alone may be indented with tabs.
        boolean json =
                text.stripLeading().startsWith("[") || text.stripLeading().startsWith("{");
        for (int i = 0; suspect && i < MOST_MENDS; i++) {
            budget.checkTime(where);
            suspect = mendAt(mended, stop(mended.toString()), json);
        }
        return mended.toString();
    }

    /** The index of the character at which scanning fails, or the text's length. */
    private static int stop(String text) {
        Scanner scanner = new ScannerImpl(new StreamReader(text), new LoaderOptions());
        try {
            while (!scanner.checkToken(Token.ID.StreamEnd)) {
                scanner.getToken();
            }
            return text.length();
        } catch (MarkedYAMLException e) {
            return text.offsetByCodePoints(0, e.getProblemMark().getIndex());
        }
    }

    private static boolean mendAt(StringBuilder text, int at, boolean json) {
        if (at == text.length()) {
            return false;
        }
        char found = text.charAt(at);
        if ((found == '\'' || found == '/') && at > 0 && text.charAt(at - 1) == '\\') {
            text.deleteCharAt(at - 1);
            return true;
        }
        if (found != '\t'
                || (!json && text.substring(text.lastIndexOf("\n", at) + 1, at).isBlank())) {
            return false;
        }
        for (int i = at; i < text.length() && text.charAt(i) == '\t'; i++) {
            text.setCharAt(i, ' ');
        }
        return true;
    }
}
