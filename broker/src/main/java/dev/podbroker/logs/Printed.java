package dev.podbroker.logs;

import java.util.List;

/**
 * The end of what one container has printed, as plain text.
 *
 * @param stream a {@link Json#digest} that differs for each start of each container
 * @param cut whether earlier lines were left out
 */
public record Printed(String stream, String container, List<Line> lines, boolean cut) {
    /** A line, and a number that is larger for each later line of its stream. */
    public record Line(long at, String text) {}

    /** The part that is asked for. A cursor into another stream asks for this one from its start. */
    public SessionLog answer(SessionLog.Source source, List<String> containers, LogQuery query) {
        long after = query.after(stream);
        List<Line> fresh = lines.stream().filter(line -> line.at() > after).toList();
        List<Line> shown = fresh.subList(Math.max(0, fresh.size() - query.tail()), fresh.size());
        return new SessionLog(
                source,
                container,
                containers,
                shown.stream().map(Line::text).toList(),
                shown.size() < fresh.size() || (cut && fresh.size() == lines.size()),
                new Cursor(
                                stream,
                                fresh.isEmpty()
                                        ? after
                                        : fresh.get(fresh.size() - 1).at())
                        .text());
    }
}
