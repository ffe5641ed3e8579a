package dev.podbroker.local;

import dev.podbroker.appfile.AppDocument;
import dev.podbroker.appfile.AppText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One app's document in the text of a file, with all that stands before and after it. */
record Excerpt(String before, String document, String after) {
    private static final Pattern SEPARATOR =
            Pattern.compile("(?md)^(\\x{FEFF}?---([ \\t]+(#.*)?)?\\r?\\n|\\A\\x{FEFF})");

    /** Empty unless the app has a document to itself. A file of one document counts even while it is not valid YAML. */
    static Optional<Excerpt> of(String text, String name) {
        List<Excerpt> all = new ArrayList<>();
        Matcher separator = SEPARATOR.matcher(text);
        int start = 0;
        while (separator.find()) {
            all.add(between(text, start, separator.start()));
            start = separator.end();
        }
        all.add(between(text, start, text.length()));
        all.removeIf(excerpt -> excerpt.document().isBlank());
        return all.stream()
                .filter(excerpt ->
                        excerpt.app().filter(app -> app.name().equals(name)).isPresent())
                .findFirst()
                .or(() ->
                        all.size() == 1 && !AppText.read(text).readable() ? Optional.of(all.get(0)) : Optional.empty());
    }

    Optional<AppDocument> app() {
        return Optional.ofNullable(AppText.read(document).app());
    }

    /** The whole text with this in place of the document, in the file's own line ends. */
    String with(String yaml) {
        String lines = (yaml.endsWith("\n") ? yaml : yaml + "\n").replace("\r\n", "\n");
        return before + (document.contains("\r\n") ? lines.replace("\n", "\r\n") : lines) + after;
    }

    private static Excerpt between(String text, int start, int end) {
        return new Excerpt(text.substring(0, start), text.substring(start, end), text.substring(end));
    }
}
