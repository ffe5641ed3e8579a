package dev.podbroker.banner;

import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where the banner is kept. */
public interface Billboard {
    /** From memory, even if it has ended. */
    Optional<Banner> get();

    /** Null removes it. For the controller alone. Blocks, and throws a {@code StoreException} if it fails. */
    void put(@Nullable Banner banner);

    default Optional<Banner> showing(Instant now) {
        return get().filter(banner -> banner.showsAt(now));
    }
}
