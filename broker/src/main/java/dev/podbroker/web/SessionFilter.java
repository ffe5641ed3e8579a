package dev.podbroker.web;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.crds.Phase;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Picks sessions and puts them in order, as a list's query says. */
final class SessionFilter {
    static final List<String> PARAMETERS =
            List.of("q", "phase", "app", "tier", "nodeLabel", "user", "sort", "page", "pageSize");

    /** What runs comes first, and what is over last. */
    static final List<Phase> PHASES = List.of(
            Phase.RUNNING, Phase.STARTING, Phase.QUEUED, Phase.STOPPING, Phase.FAILED, Phase.SLEEPING, Phase.STOPPED);

    private static final Comparator<@Nullable String> TEXT = Comparator.nullsFirst(Comparator.<String>naturalOrder());

    private static final Map<String, Comparator<AdminSession>> ORDERS = new TreeMap<>(Map.of(
            "id", Comparator.comparing(AdminSession::id),
            "user", Comparator.comparing(AdminSession::user),
            "app", Comparator.comparing(AdminSession::app),
            "since", (one, other) -> TEXT.compare(one.since(), other.since()),
            "activeAt", (one, other) -> TEXT.compare(one.activeAt(), other.activeAt()),
            "phase",
                    Comparator.<AdminSession>comparingInt(session -> PHASES.indexOf(session.phase()))
                            .thenComparingInt(session -> requireNonNullElse(session.queuePosition(), 0))));

    private final ListAddress address;
    private final List<String> words;
    private final String user;
    private final Set<Phase> phases;
    private final Comparator<AdminSession> order;

    SessionFilter(ListAddress address) {
        this.address = address;
        this.words = List.of(address.get("q").toLowerCase(Locale.ROOT).split("\\s+", -1));
        this.user = address.user();
        this.phases = address.someOf("phase", PHASES, Phase::label);
        this.order = orderOf(address);
    }

    /** Every filter but that by phase, so that the phases can be counted. */
    List<AdminSession> inAnyPhase(List<AdminSession> sessions) {
        return sessions.stream()
                .filter(session -> fits(address.get("app"), session.app())
                        && fits(address.get("tier"), session.nodeTier())
                        && fits(address.get("nodeLabel"), session.nodeLabel())
                        && fits(user, session.user())
                        && hasWords(session))
                .toList();
    }

    List<AdminSession> select(List<AdminSession> sessions) {
        return inAnyPhase(sessions).stream()
                .filter(session -> phases.contains(session.phase()))
                .sorted(order)
                .toList();
    }

    private static boolean fits(String wanted, @Nullable String value) {
        return wanted.isEmpty() || wanted.equals(value);
    }

    private boolean hasWords(AdminSession session) {
        if (address.get("q").isEmpty()) {
            return true;
        }
        String text = Stream.of(session.user(), session.id(), session.name(), session.node(), session.reason())
                .filter(Objects::nonNull)
                .collect(Collectors.joining(" "))
                .toLowerCase(Locale.ROOT);
        return words.stream().allMatch(text::contains);
    }

    /** Ties are broken, so that no session is on two pages. */
    private static Comparator<AdminSession> orderOf(ListAddress address) {
        Comparator<AdminSession> order = address.order(ORDERS, "phase");
        return (address.isReversed() ? order.reversed() : order)
                .thenComparing(AdminSession::user)
                .thenComparing(AdminSession::id);
    }
}
