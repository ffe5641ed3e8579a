package dev.podbroker.certs;

import dev.podbroker.store.Subscription;
import dev.podbroker.store.Watchers;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The last good profile of a source. A change reaches new connections, and open ones keep what they have. */
public final class CurrentProfile implements Supplier<TlsProfile>, AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(CurrentProfile.class);

    private final ProfileSource source;
    private final Watchers<TlsProfile> watchers = new Watchers<>();
    private final ScheduledExecutorService poller =
            Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("tls-profile", true));
    private final CompletableFuture<Void> heard = new CompletableFuture<>();

    private volatile @Nullable TlsProfile lastGood;
    private volatile @Nullable String fault;

    /** Reads the source, and keeps reading until it is closed. */
    public CurrentProfile(ProfileSource source) {
        this.source = source;
        if (!source.equals(ProfileSource.NONE)) {
            refresh();
            if (lastGood == null && fault == null) {
                log.info("Waiting for a TLS profile in {}. Until there is one, the strictest holds", source.name());
            }
            var unused = poller.scheduleWithFixedDelay(
                    this::refresh, Certificates.POLL_SECONDS, Certificates.POLL_SECONDS, TimeUnit.SECONDS);
        }
    }

    /** A source that has not yet given one counts as Modern, which allows nothing that any profile forbids. */
    @Override
    public TlsProfile get() {
        return lastGood().orElse(source.equals(ProfileSource.NONE) ? TlsProfile.INTERMEDIATE : TlsProfile.MODERN);
    }

    /** Empty until the source has given one. */
    public Optional<TlsProfile> lastGood() {
        return Optional.ofNullable(lastGood);
    }

    /** Completes once the source has held a profile. A bad one counts, since serving as Modern beats not serving. */
    public CompletionStage<Void> heard() {
        return heard;
    }

    public Subscription watch(Runnable changed) {
        return watchers.add(profile -> changed.run());
    }

    @Override
    public void close() {
        poller.shutdown();
    }

    synchronized void refresh() {
        try {
            source.reader().get().filter(read -> !read.equals(lastGood)).ifPresent(this::takeUp);
            fault = null;
        } catch (RuntimeException e) {
            String before = fault;
            fault = String.valueOf(e.getMessage());
            if (!Objects.equals(before, fault)) {
                log.error(
                        "The TLS profile in {} cannot be used: {}. {}: {}",
                        source.name(),
                        fault,
                        lastGood == null ? "Until it can, the strictest holds" : "The last good one stays",
                        get());
            }
            if (e instanceof IllegalArgumentException) {
                heard.complete(null);
            }
        }
    }

    private void takeUp(TlsProfile profile) {
        lastGood = profile;
        log.info("Took up the TLS profile in {}: {}", source.name(), profile);
        if (!profile.dropped().isEmpty()) {
            log.warn("The TLS profile's ciphers {} are not known, and are left out", profile.dropped());
        }
        watchers.announce(profile);
        heard.complete(null);
    }
}
