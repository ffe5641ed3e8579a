package dev.podbroker.selkies.images;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.podbroker.catalog.ImageRules;
import dev.podbroker.crds.ImageTags;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Makes the entries of an app's {@code status.images}. */
final class Listings {
    /** Every gateway holds each status, and hears it whole whenever a part changes. */
    private static final int MOST_TAGS = 1000;

    private static final int MOST_CHARACTERS = 20_000;
    private static final int LONGEST_MESSAGE = 400;
    private static final int NUMBER_WIDTH = 20;
    private static final Pattern NUMBER = Pattern.compile("[0-9]+");

    private Listings() {}

    /** Keeps the highest tags, with numbers compared as numbers, since those tend to be the newest. */
    static ImageTags of(String repository, Registries.Found found) {
        Map<String, String> byRank = new TreeMap<>(Comparator.reverseOrder());
        found.tags().forEach(tag -> byRank.put(rank(tag), tag));
        List<String> kept = new ArrayList<>();
        int characters = 0;
        for (String tag : byRank.values()) {
            characters += tag.length();
            if (kept.size() == MOST_TAGS || characters > MOST_CHARACTERS) {
                break;
            }
            kept.add(tag);
        }
        boolean complete = found.complete() && kept.size() == found.tags().size();
        return entry(repository, kept, complete, complete ? null : ImageRules.MORE_TAGS);
    }

    /** What was known stays on offer, but no longer rules anything out. */
    static ImageTags failed(String repository, @Nullable List<String> known, String why) {
        return entry(repository, known, false, why.substring(0, Math.min(why.length(), LONGEST_MESSAGE)));
    }

    private static ImageTags entry(
            String repository, @Nullable List<String> tags, boolean complete, @Nullable String message) {
        ImageTags entry = new ImageTags();
        entry.repository = repository;
        entry.tags = tags;
        entry.complete = complete;
        entry.message = message;
        return entry;
    }

    private static String rank(String tag) {
        StringBuilder rank = new StringBuilder();
        Matcher number = NUMBER.matcher(tag);
        while (number.find()) {
            number.appendReplacement(
                    rank, "0".repeat(Math.max(0, NUMBER_WIDTH - number.group().length())) + number.group());
        }
        return number.appendTail(rank).append(' ').append(tag).toString();
    }
}
