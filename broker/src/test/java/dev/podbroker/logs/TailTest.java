package dev.podbroker.logs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TailTest {
    private final Scrubber scrubber = new Scrubber(List.of("hunter2"));

    @Test
    void terminalCodesGoAndTextStays() {
        assertThat(Stream.of(
                                "\033[1;31mred\033[0m\r",
                                "\033]0;a title\007after",
                                "\033]8;;https://example.com\033\\link\033]8;;\033\\",
                                "10%\r50%\r\033[Kdone",
                                "\033(Ba\tb\0\b",
                                "<b>é😀</b>",
                                "hun\033[1mter2")
                        .map(scrubber::line))
                .containsExactly("red", "after", "link", "done", "a\tb", "<b>é😀</b>", "[secret]");
    }

    @Test
    void aLongLineIsCutAfterItIsMasked() {
        Tail tail = new Tail(10, Tail.MOST_CHARACTERS, scrubber);
        tail.add(1, "x".repeat(Tail.LONGEST_LINE - 4) + "hunter2");

        assertThat(tail.printed("s", "app", false).lines().get(0).text()).endsWith("x[sec…");
    }

    @Test
    void theEndIsKeptWithinItsSizeAndSaysSo() {
        Tail tail = new Tail(10, 8, scrubber);
        Stream.of(1, 2, 3).forEach(n -> tail.add(n, "abc" + n));
        Printed printed = tail.printed("0123456789", "app", false);

        SessionLog all = printed.answer(SessionLog.Source.LIVE, List.of("app"), LogQuery.last(10));
        assertThat(all.lines()).containsExactly("abc2", "abc3");
        assertThat(all.truncated()).isTrue();

        SessionLog rest =
                printed.answer(SessionLog.Source.LIVE, List.of("app"), new LogQuery(10, null, "0123456789-2"));
        assertThat(rest.lines()).containsExactly("abc3");
        assertThat(rest.truncated()).isFalse();

        assertThat(printed.answer(SessionLog.Source.LIVE, List.of("app"), new LogQuery(10, null, "aaaaaaaaaa-9"))
                        .lines())
                .as("with the cursor of an earlier run")
                .hasSize(2);
    }
}
