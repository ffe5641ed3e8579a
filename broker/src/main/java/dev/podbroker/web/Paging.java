package dev.podbroker.web;

import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Which part of a long list is asked for.
 *
 * @param page counts from 1
 */
record Paging(int page, int size) {
    /** One reply can hold all the sessions of a large installation, as they stood at one moment. */
    static final int LARGEST = 10_000;

    /** A part of a list, as the API gives it. */
    record Part<T>(List<T> items, int total, int page, int pageSize) {
        public int pages() {
            return Math.max(1, (total + pageSize - 1) / pageSize);
        }

        public long first() {
            return (page - 1L) * pageSize + 1;
        }

        public long last() {
            return first() + items.size() - 1;
        }

        <R> Part<R> map(Function<T, R> each) {
            return new Part<>(items.stream().map(each).toList(), total, page, pageSize);
        }
    }

    static Paging of(Map<String, String> query, int usualSize, int largest) {
        return new Paging(number(query, "page", 1, 1_000_000), number(query, "pageSize", usualSize, largest));
    }

    /** A page past the end is empty, which is how a program knows that it has read all. */
    <T> Part<T> cut(List<T> all) {
        return new Part<>(all.stream().skip((page - 1L) * size).limit(size).toList(), all.size(), page, size);
    }

    /** For people, whose list may shrink while they look at its end. */
    <T> Part<T> cutOrLast(List<T> all) {
        Part<T> part = cut(all);
        return page <= part.pages() ? part : new Paging(part.pages(), size).cut(all);
    }

    static int number(Map<String, String> query, String name, int usual, int most) {
        String text = query.get(name);
        if (text == null) {
            return usual;
        }
        int number = text.matches("[0-9]{1,9}") ? Integer.parseInt(text) : 0;
        if (number < 1 || number > most) {
            throw Failure.invalid(
                    "InvalidQuery", name, name + " must be a number from 1 to " + most + ", not '" + text + "'.");
        }
        return number;
    }
}
