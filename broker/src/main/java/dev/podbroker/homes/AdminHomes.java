package dev.podbroker.homes;

import dev.podbroker.channel.Channel;
import dev.podbroker.channel.Handler;
import dev.podbroker.channel.Operation;
import reactor.core.publisher.Mono;

/** Lists and purges homes for a gateway, which has no right to them. It does not ask who wants that, and never blocks. */
public final class AdminHomes {
    private static final Operation<HomeQuery, HomeQuery.Listing> LIST =
            new Operation<>("homes.list", HomeQuery.class, HomeQuery.Listing.class);
    private static final Operation<Purge.Request, Purge.DryRun> DRY_RUN =
            new Operation<>("homes.dry-run", Purge.Request.class, Purge.DryRun.class);
    private static final Operation<Purge.Request, Purge.Report> PURGE =
            new Operation<>("homes.purge", Purge.Request.class, Purge.Report.class);

    private final Channel channel;

    public AdminHomes(Channel channel) {
        this.channel = channel;
    }

    public static Handler<?, ?> listing(Inventory inventory) {
        return LIST.handledBy(inventory::select);
    }

    public static Handler<?, ?> dryRuns(Purger purger) {
        return DRY_RUN.handledBy(purger::dryRun);
    }

    public static Handler<?, ?> purges(Purger purger) {
        return PURGE.handledBy(purger::purge);
    }

    public Mono<HomeQuery.Listing> list(HomeQuery query) {
        return channel.call(LIST, query);
    }

    public Mono<Purge.DryRun> dryRun(Purge.Request request) {
        return channel.call(DRY_RUN, request);
    }

    public Mono<Purge.Report> purge(Purge.Request request) {
        return channel.call(PURGE, request);
    }
}
