package dev.podbroker.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class SubscriptionTest {
    private final RuntimeException failure = new IllegalStateException("broken");
    private final List<String> ended = new ArrayList<>();

    @Test
    void partsEndInReverseAndOnlyWhenAsked() {
        Subscription all = Subscription.ofAll(List.of(part("a"), part("b")));
        assertThat(ended).isEmpty();

        all.close();
        assertThat(ended).containsExactly("b", "a");
    }

    @Test
    void aPartThatFailsToBeginLeavesNoOtherRunning() {
        Supplier<Subscription> broken = () -> {
            throw failure;
        };

        assertThatThrownBy(() -> Subscription.ofAll(List.of(part("a"), part("b"), broken, part("c"))))
                .isSameAs(failure);
        assertThat(ended).containsExactly("b", "a");
    }

    @Test
    void aPartThatFailsToEndLeavesNoOtherRunning() {
        Subscription broken = () -> {
            throw failure;
        };
        Subscription all = Subscription.ofAll(List.of(part("a"), () -> broken, part("c")));

        assertThatThrownBy(all::close).isSameAs(failure);
        assertThat(ended).containsExactly("c", "a");
    }

    private Supplier<Subscription> part(String name) {
        return () -> () -> ended.add(name);
    }
}
