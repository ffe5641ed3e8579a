package dev.podbroker.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.logs.Printed;
import dev.podbroker.logs.Scrubber;
import dev.podbroker.logs.Tail;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutputLogTest {
    private static final int WIDTH = 1001;

    @Test
    void linesAreWholeAcrossFilesAndAnEarlierRunsAreNotAmongThem(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("out.log"), "an earlier run\n");
        OutputLog log = new OutputLog(file);
        print(log, 0, 2);
        assertThat(numbersAfter(log, 0, false)).containsExactly(0, 1);

        print(log, 2, 1500);
        assertThat(numbersAfter(log, 2 * WIDTH, false))
                .isEqualTo(IntStream.range(2, 1500).boxed().toList());

        print(log, 1500, 2500);
        List<Integer> left = numbersAfter(log, 2 * WIDTH, true);
        assertThat(left.get(0)).isBetween(1000, 1100);
        assertThat(left).isEqualTo(IntStream.range(left.get(0), 2500).boxed().toList());
        log.close();
    }

    private static void print(OutputLog log, int from, int to) {
        String text = IntStream.range(from, to).mapToObj("%01000d\n"::formatted).collect(Collectors.joining());
        log.copy(new ByteArrayInputStream(text.getBytes(UTF_8)));
    }

    private static List<Integer> numbersAfter(OutputLog log, long after, boolean cut) throws IOException {
        Tail tail = new Tail(5000, Integer.MAX_VALUE, new Scrubber(List.of()));
        assertThat(log.read(after, tail)).isEqualTo(cut);
        List<Printed.Line> lines = tail.printed("", "", false).lines();
        assertThat(lines).allMatch(line -> line.text().length() == WIDTH - 1);
        return lines.stream().map(line -> Integer.valueOf(line.text())).toList();
    }
}
