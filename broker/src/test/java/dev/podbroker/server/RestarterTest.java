package dev.podbroker.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.session.RestartTurns;
import dev.podbroker.store.StoreException;
import dev.podbroker.work.FileChanges;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RestarterTest {
    @TempDir
    Path folder;

    private final List<String> calls = new ArrayList<>();
    private Supplier<Optional<String>> answer = Optional::empty;
    private boolean ready = true;

    @Test
    void theKubeletsSwapOfLinksCountsOnlyIfTheContentDiffers() throws IOException {
        publish("first", "a: 1");
        Restarter restarter = watch(Files.createSymbolicLink(folder.resolve("settings"), Path.of("..data/settings")));

        publish("second", "a: 1");
        assertThat(exits(restarter)).isFalse();
        publish("third", "a: 2");
        assertThat(exits(restarter)).isTrue();
        assertThat(calls).containsExactly("giveBack", "take");
    }

    @Test
    void aFileThatIsCaughtHalfWrittenDoesNotCount() throws IOException {
        Path file = Files.writeString(folder.resolve("file"), "whole");
        Restarter restarter = watch(file);

        Files.writeString(file, "wh");
        restarter.look();
        Files.writeString(file, "whole");

        assertThat(exits(restarter)).isFalse();
    }

    @Test
    void aFileThatAppearsOrGoesHasChanged() throws IOException {
        Path late = folder.resolve("late");
        Restarter before = watch(Files.writeString(folder.resolve("other"), ""), late);
        assertThat(exits(before)).isFalse();
        Restarter after = watch(Files.writeString(late, ""));
        assertThat(exits(before)).isTrue();

        Files.delete(late);
        assertThat(exits(after)).isTrue();
    }

    @Test
    void itServesOnUntilItHasItsTurn() throws IOException {
        Restarter restarter = watch(folder.resolve("file"));
        Files.writeString(folder.resolve("file"), "new");

        answer = () -> Optional.of("another is restarting");
        assertThat(exits(restarter)).isFalse();
        answer = () -> {
            throw new StoreException("The API server is down", null);
        };
        assertThat(exits(restarter)).isFalse();
        assertThat(restarter.pending()).isTrue();
        answer = Optional::empty;
        assertThat(exits(restarter)).isTrue();
    }

    @Test
    void aProcessThatIsNotReadyKeepsItsTurnAndNeedsNoneToExit() throws IOException {
        ready = false;
        Restarter restarter = watch(folder.resolve("file"));
        assertThat(exits(restarter)).isFalse();

        Files.writeString(folder.resolve("file"), "mended");

        assertThat(exits(restarter)).isTrue();
        assertThat(calls).isEmpty();
    }

    private Restarter watch(Path... files) {
        RestartTurns turns = new RestartTurns() {
            @Override
            public Optional<String> take() {
                calls.add("take");
                return answer.get();
            }

            @Override
            public void giveBack() {
                calls.add("giveBack");
            }
        };
        return new Restarter(new FileChanges(List.of(files)), turns, () -> ready);
    }

    private static boolean exits(Restarter restarter) {
        restarter.look();
        restarter.look();
        return restarter.due().toCompletableFuture().isDone();
    }

    private void publish(String version, String content) throws IOException {
        Files.writeString(Files.createDirectory(folder.resolve(version)).resolve("settings"), content);
        Path link = Files.createSymbolicLink(folder.resolve("..data_tmp"), Path.of(version));
        Files.move(link, folder.resolve("..data"), StandardCopyOption.ATOMIC_MOVE);
    }
}
