package dev.podbroker.appfile;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;

/**
 * What the author of an unknown name may have meant.
 *
 * @param name a right name that is spelt much the same
 * @param paths where a field of that very name belongs, one level up or down
 */
record Guess(Optional<String> name, List<String> paths, String advice) {
    /** Slips beyond this many make another word, and the bound keeps a long key cheap. */
    private static final int FAR = 40;
    /** A longer list of fields would bury the message. */
    private static final int MAX_LISTED = 10;

    static Guess forField(String key, Place place) {
        Set<String> names = place.fields().keySet();
        Optional<Place> above = above(place).filter(parent -> parent.fields().containsKey(key));
        List<Place> homes = above.map(List::of).orElseGet(() -> below(place, key));
        Optional<String> name = homes.isEmpty() ? similar(key, names) : nearest(key, names, 1);
        List<String> advice = new ArrayList<>();
        if (!homes.isEmpty()) {
            advice.add("it belongs one level " + (above.isPresent() ? "up" : "down") + ", "
                    + homes.stream()
                            .map(home -> home.path().isEmpty() ? "at the top" : "under " + home.path())
                            .collect(Collectors.joining(" or ")));
        }
        name.ifPresent(right -> advice.add("did you mean " + right + "?"));
        if (advice.isEmpty()) {
            advice.add(nearest(key, names, FAR)
                    .filter(right -> names.size() > MAX_LISTED)
                    .map(right -> "the nearest is " + right)
                    .orElse("the fields here are " + String.join(", ", names)));
        }
        return new Guess(name, homes.stream().map(home -> home.pathOf(key)).toList(), String.join(", or ", advice));
    }

    static String forChoice(Value.Scalar given, List<String> choices) {
        if (choices.size() == 1) {
            return "must be " + choices.get(0) + ", not " + given.describe();
        }
        return given.describe() + " is not one of " + String.join(", ", choices)
                + similar(given.text(), choices)
                        .map(right -> "; did you mean " + right + "?")
                        .orElse("");
    }

    /** The name that the fewest slips turn into this one, case aside. */
    static Optional<String> nearest(String given, Collection<String> names, int maxSlips) {
        DamerauLevenshteinDistance distance = new DamerauLevenshteinDistance(maxSlips);
        ToIntFunction<String> slips = name -> distance.apply(lower(given), lower(name));
        return names.stream().filter(name -> slips.applyAsInt(name) >= 0).min(Comparator.comparingInt(slips));
    }

    /** Also takes a part for the whole, as in tag for defaultTag or boolean for bool. */
    private static Optional<String> similar(String given, Collection<String> names) {
        List<String> overlapping = names.stream()
                .filter(name -> given.length() > 2
                        && (lower(name).contains(lower(given)) || lower(given).contains(lower(name))))
                .toList();
        return nearest(given, names, Math.min(FAR, Math.max(1, given.length() / 3)))
                .or(() -> nearest(given, overlapping, FAR));
    }

    private static Optional<Place> above(Place place) {
        return Optional.ofNullable(place.parent())
                .flatMap(parent -> parent.fields().isEmpty() ? above(parent) : Optional.of(parent));
    }

    private static List<Place> below(Place place, String key) {
        return place.fields().entrySet().stream()
                .map(field -> field.getValue() instanceof Shape.ListOf list
                        ? place.field(field.getKey() + "[]", list.items())
                        : place.field(field.getKey(), field.getValue()))
                .filter(child -> child.fields().containsKey(key))
                .toList();
    }

    private static String lower(String text) {
        return text.toLowerCase(Locale.ROOT);
    }
}
